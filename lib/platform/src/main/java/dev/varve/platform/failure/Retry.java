package dev.varve.platform.failure;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jboss.logging.Logger;

/**
 * Repeats idempotent work, with growing pauses. An {@linkplain FailureKind#OUTAGE outage} is waited for without end.
 * Any other failure is thrown after a limited number of attempts, wrapped if it is a checked exception.
 */
public final class Retry {
    private static final Logger LOG = Logger.getLogger(Retry.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    /** About five minutes, in which another service can be upgraded or a grant be given back. */
    private static final int ATTEMPTS_OF_A_SERVICE = 36;

    private Retry() {}

    @FunctionalInterface
    public interface Work {
        void run() throws Exception;
    }

    public static void untilDone(String what, Work work) throws InterruptedException {
        untilDone(what, work, cause -> {});
    }

    /**
     * For a service's own work, such as sending its outbox. There is no job to fail, so any failure is retried for
     * about five minutes. Run it on a thread of {@code VitalThreads}, or nobody notices when it gives up.
     *
     * @param onFailure is told the cause before each retry, without users' values
     */
    public static void untilDone(String what, Work work, Consumer<String> onFailure) throws InterruptedException {
        repeat(what, work, onFailure, kind -> ATTEMPTS_OF_A_SERVICE);
    }

    /**
     * For a job's work, which gets as many attempts as {@link FailureKind#attempts} says. If this throws, the caller
     * must fail the job.
     */
    public static void whileTransient(String what, Work work, Consumer<String> onFailure) throws InterruptedException {
        repeat(what, work, onFailure, FailureKind::attempts);
    }

    private static void repeat(String what, Work work, Consumer<String> onFailure, ToIntFunction<FailureKind> attempts)
            throws InterruptedException {
        long pause = FIRST_PAUSE.toMillis();
        int failures = 0;
        while (true) {
            try {
                work.run();
                return;
            } catch (Exception | OutOfMemoryError | StackOverflowError e) {
                if (Thread.interrupted() || ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0) {
                    throw new InterruptedException(what);
                }
                FailureKind kind = FailureKind.of(e);
                if (kind != FailureKind.OUTAGE && ++failures >= attempts.applyAsInt(kind)) {
                    Throwables.throwIfInstanceOf(e, RuntimeException.class);
                    throw new IllegalStateException(what + " failed", e);
                }
                if (pause == FIRST_PAUSE.toMillis()) {
                    LOG.warnf(e, "%s failed, and is tried again", what);
                } else {
                    LOG.warnf("%s failed again: %s", what, Failures.summary(e));
                }
                onFailure.accept(Failures.summary(e));
            }
            Thread.sleep(pause);
            pause = Math.min(pause * 2, LONGEST_PAUSE.toMillis());
        }
    }
}
