package dev.varve.platform.failure;

import io.quarkus.logging.LoggingFilter;
import java.util.Arrays;
import java.util.logging.Filter;
import java.util.logging.LogRecord;

/**
 * Keeps users' values out of the log. It replaces each logged exception, also those of libraries, by a copy without the
 * messages that might quote a value: see {@link Failures}.
 */
@LoggingFilter(name = "no-values")
public final class NoValuesLogFilter implements Filter {
    /** This logger reports a failed start. No data has been read by then, and the message names the wrong setting. */
    private static final String START = "io.quarkus.runtime.Application";

    /** This logger quotes a request's URL, which may hold a business key. */
    private static final String REQUESTS = "io.quarkus.vertx.http.runtime.QuarkusErrorHandler";

    @Override
    public boolean isLoggable(LogRecord record) {
        if (START.equals(record.getLoggerName())) {
            return true;
        }
        if (REQUESTS.equals(record.getLoggerName())) {
            record.setMessage("a request failed");
            record.setParameters(null);
        }
        if (record.getThrown() != null) {
            record.setThrown(Failures.cleaned(record.getThrown()));
        }
        Object[] parameters = record.getParameters();
        if (parameters != null) {
            record.setParameters(Arrays.stream(parameters)
                    .map(parameter -> parameter instanceof Throwable failure ? Failures.cleaned(failure) : parameter)
                    .toArray());
        }
        return true;
    }
}
