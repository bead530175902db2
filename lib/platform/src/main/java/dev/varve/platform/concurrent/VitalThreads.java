package dev.varve.platform.concurrent;

import dev.varve.platform.failure.Retry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/**
 * Records the death of threads that a service cannot do without, such as the relay of its outbox. The liveness check
 * fails from then on, since only a restart brings them back.
 */
public final class VitalThreads {
    private static final Logger LOG = Logger.getLogger(VitalThreads.class);
    private static final Set<String> DEAD = ConcurrentHashMap.newKeySet();

    private VitalThreads() {}

    /**
     * Wraps work so that an exception from it is recorded as a death. Returning and being interrupted are normal ends.
     *
     * @param what names the work in the log and in the health check, such as "the watcher of jobs"
     */
    public static Runnable watched(String what, Retry.Work work) {
        return () -> {
            try {
                work.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (Exception | Error e) {
                DEAD.add(what);
                LOG.errorf(e, "%s has died; restart this service", what);
            }
        };
    }

    /** A daemon thread for {@linkplain #watched watched} work. It is not started yet. */
    public static Thread newThread(String name, String what, Retry.Work work) {
        Thread thread = new Thread(watched(what, work), name);
        thread.setDaemon(true);
        return thread;
    }

    public static Set<String> dead() {
        return Set.copyOf(DEAD);
    }
}
