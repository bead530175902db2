package dev.varve.platform.failure;

import com.google.common.base.Throwables;
import dev.varve.platform.concurrent.VitalThreads;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jboss.logging.Logger;

/**
 * Repeats idempotent work. Only an {@linkplain FailureKind#OUTAGE outage} is waited for without end. Any other failure
 * is thrown after some attempts, inside an unchecked exception if it is checked.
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
     * For a service's own work, which has no job to fail in its place, and so is tried for minutes whatever the cause.
     * Run it {@linkplain VitalThreads#watched watched}, so that its end shows. {@code onFailure} gets the cause of each attempt
     * that is followed by another, without users' values.
     */
    public static void untilDone(String what, Work work, Consumer<String> onFailure) throws InterruptedException {
        repeat(what, work, onFailure, kind -> ATTEMPTS_OF_A_SERVICE);
    }

    /** For a job's work, which gets as many attempts as its {@link FailureKind} has. The caller then fails the job. */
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
