package dev.varve.platform.work;

import dev.varve.platform.logging.Failures;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.errors.RetriableException;
import org.jboss.logging.Logger;

/** Repeats idempotent work that fails for a reason that passes, such as a server that is restarting. */
public final class Retry {
    private static final Logger LOG = Logger.getLogger(Retry.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    /** Connection, rollback, too many connections and shutdown. A pool's own failures have no state. */
    private static final Pattern PASSING_STATES = Pattern.compile("08|40|53300|57P");

    private Retry() {}

    @FunctionalInterface
    public interface Work {
        void run() throws Exception;
    }

    public static void untilDone(String what, Work work) throws InterruptedException {
        untilDone(what, work, cause -> {});
    }

    /** Tells {@code onFailure} the cause of each failed attempt. Only an interrupt ends the attempts. */
    public static void untilDone(String what, Work work, Consumer<String> onFailure) throws InterruptedException {
        long pause = FIRST_PAUSE.toMillis();
        while (true) {
            try {
                work.run();
                return;
            } catch (Exception | OutOfMemoryError e) {
                if (Thread.interrupted() || ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0) {
                    throw new InterruptedException(what);
                }
                if (pause == FIRST_PAUSE.toMillis()) {
                    LOG.warnf(e, "%s failed, and is tried again", what);
                } else {
                    LOG.warnf("%s failed again: %s", what, Failures.summary(e));
                }
                onFailure.accept(cause(e));
            }
            Thread.sleep(pause);
            pause = Math.min(pause * 2, LONGEST_PAUSE.toMillis());
        }
    }

    /** Whether a failure comes from a server that is out of reach or busy, or from a shutdown, not from the work. */
    public static boolean passes(Exception failure) {
        return ExceptionUtils.getThrowableList(failure).stream()
                .anyMatch(cause -> cause instanceof InterruptedException
                        || cause instanceof RetriableException
                        || (cause instanceof SQLException sql
                                && (sql.getSQLState() == null
                                        || PASSING_STATES
                                                .matcher(sql.getSQLState())
                                                .lookingAt())));
    }

    /** The first line of the innermost message. It may quote a row, so it is for users and never for the log. */
    public static String cause(Throwable failure) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        String message = root.getMessage();
        return message == null ? root.toString() : message.lines().findFirst().orElse(root.toString());
    }
}
