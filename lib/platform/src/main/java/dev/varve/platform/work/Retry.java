package dev.varve.platform.work;

import com.google.common.base.Throwables;
import dev.varve.model.error.Refusal;
import dev.varve.platform.logging.Failures;
import java.sql.SQLException;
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
     * Run it {@linkplain Vitals#watched watched}, so that its end shows. {@code onFailure} gets the cause of each attempt
     * that is followed by another, without users' values.
     */
    public static void untilDone(String what, Work work, Consumer<String> onFailure) throws InterruptedException {
        repeat(what, work, onFailure, kind -> ATTEMPTS_OF_A_SERVICE);
    }

    /** For a job's work, which gets as many attempts as its {@link FailureKind} has. The caller then fails the job. */
    public static void whilePassing(String what, Work work, Consumer<String> onFailure) throws InterruptedException {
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

    /** Whether a failure comes from a server that is out of reach or busy, or from a shutdown, not from the work. */
    public static boolean passes(Exception failure) {
        FailureKind kind = FailureKind.of(failure);
        return kind == FailureKind.OUTAGE || kind == FailureKind.CONFLICT;
    }

    /** One or two sentences for the user whose job that service has given up. */
    public static String explanation(Throwable failure, String service) {
        if (failure instanceof Refusal refusal) {
            return refusal.getMessage();
        }
        if (ExceptionUtils.indexOfType(failure, OutOfMemoryError.class) >= 0) {
            return "The " + service + " ran out of memory. Give it more.";
        }
        return ExceptionUtils.indexOfType(failure, SQLException.class) >= 0
                ? "PostgreSQL said: " + cause(failure) + "."
                : "The " + service + " failed; its log has the details: " + cause(failure) + ".";
    }

    /** The first line of the innermost message. It may quote a row, so it is for users and never for the log. */
    public static String cause(Throwable failure) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        String message = root.getMessage();
        return message == null ? root.toString() : message.lines().findFirst().orElse(root.toString());
    }
}
