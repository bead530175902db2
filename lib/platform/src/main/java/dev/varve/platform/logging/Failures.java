package dev.varve.platform.logging;

import dev.varve.platform.sql.Databases;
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

/**
 * Tells of a failure without users' values or secrets. Any parser, driver or refusal may quote its input, so a message
 * is left out unless its kind is known to speak only of connections, rights, names and resources.
 */
public final class Failures {
    private static final List<Class<? extends Throwable>> HARMLESS = List.of(
            SocketException.class,
            UnknownHostException.class,
            InterruptedIOException.class,
            SSLException.class,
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

    /** One line on the innermost cause. */
    public static String summary(Throwable failure) {
        return line(ExceptionUtils.getRootCause(failure));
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

    /** A batch's message holds its statement with the bound values. A pool's own failures have no state. */
    private static boolean harmless(Throwable failure) {
        if (failure instanceof SQLException sql) {
            return !(sql instanceof BatchUpdateException)
                    && !Databases.raisedByFunction(sql)
                    && (sql.getSQLState() == null
                            ? sql.getCause() == null || sql.getCause() instanceof TimeoutException
                            : HARMLESS_STATES.matcher(sql.getSQLState()).lookingAt());
        }
        return HARMLESS.stream().anyMatch(kind -> kind.isInstance(failure));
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
