package dev.varve.platform.concurrent;

import dev.varve.platform.failure.Retry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/** Notes the death of work that a service can't do without, and that only a restart brings back. */
public final class VitalThreads {
    private static final Logger LOG = Logger.getLogger(VitalThreads.class);
    private static final Set<String> DEAD = ConcurrentHashMap.newKeySet();

    private VitalThreads() {}

    /** The work may return or be interrupted. Any other end is a death. */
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

    public static Set<String> dead() {
        return Set.copyOf(DEAD);
    }
}
