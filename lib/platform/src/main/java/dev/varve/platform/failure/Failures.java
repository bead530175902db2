package dev.varve.platform.failure;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.model.error.Refusal;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.security.cert.CertificateException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApiException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * Puts an exception into words.
 *
 * <p>Any parser or driver may quote its input in a message, and so users' values or secrets. {@link #cause} and {@link
 * #explanation} keep that message, and are only for the user whose data it is. {@link #summary} is for logs, health
 * checks and Kafka: it keeps a message only if that type of exception speaks of nothing but connections, rights, names
 * and resources.
 */
public final class Failures {
    private static final List<Class<? extends Throwable>> HARMLESS = List.of(
            SocketException.class,
            UnknownHostException.class,
            InterruptedIOException.class,
            SSLException.class,
            MemoryBudget.Busy.class,
            FileSystemException.class,
            CertificateException.class,
            ApiException.class,
            ConfigException.class,
            NullPointerException.class,
            ClassCastException.class,
            LinkageError.class,
            VirtualMachineError.class);

    /** Connection, read-only server, login, missing database, rollback, rights, unknown names, resources, shutdown. */
    private static final Pattern HARMLESS_STATES = Pattern.compile("08|25|28|3D|3F|40|42501|42P01|42703|53|55|57|58");

    private Failures() {}

    /** One line about the innermost cause, without users' values. */
    public static String summary(Throwable failure) {
        return line(ExceptionUtils.getRootCause(failure));
    }

    /**
     * One or two sentences for the user whose job has failed.
     *
     * @param service the service that gave up, such as "load service"
     */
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

    /** The same chain of causes and stack traces, with harmless messages only. */
    static Throwable cleaned(Throwable failure) {
        List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
        Throwable cleaned = new Cleaned(chain.get(chain.size() - 1), null);
        for (int i = chain.size() - 2; i >= 0; i--) {
            cleaned = new Cleaned(chain.get(i), cleaned);
        }
        return cleaned;
    }

    private static String line(Throwable failure) {
        String kind = failure.getClass().getName()
                + (failure instanceof SQLException sql && sql.getSQLState() != null
                        ? " (SQLSTATE " + sql.getSQLState() + ")"
                        : "");
        String message = failure.getMessage();
        // PostgreSQL's details, with their rows, follow the first line.
        return message != null && harmless(failure)
                ? kind + ": " + message.lines().findFirst().orElse("")
                : kind;
    }

    private static boolean harmless(Throwable failure) {
        if (failure instanceof SQLException sql) {
            // The message of a JDBC batch quotes the bound values. An exception without a state comes from the pool.
            return !(sql instanceof BatchUpdateException)
                    && !raisedByFunction(sql)
                    && (sql.getSQLState() == null
                            ? sql.getCause() == null || sql.getCause() instanceof TimeoutException
                            : HARMLESS_STATES.matcher(sql.getSQLState()).lookingAt());
        }
        return HARMLESS.stream().anyMatch(kind -> kind.isInstance(failure));
    }

    /** Whether PL/pgSQL's RAISE threw it. A user's trigger can do so with any SQL state and any text. */
    private static boolean raisedByFunction(SQLException failure) {
        ServerErrorMessage said = failure instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
        return said != null && "exec_stmt_raise".equals(said.getRoutine());
    }

    private static final class Cleaned extends Exception {
        private static final long serialVersionUID = 1L;

        Cleaned(Throwable original, @Nullable Throwable cause) {
            super(line(original), cause);
            setStackTrace(original.getStackTrace());
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // a trace is to name the original's class, not this one
        public String toString() {
            return String.valueOf(getMessage());
        }
    }
}
