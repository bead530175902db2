package dev.varve.platform.failure;

import io.quarkus.logging.LoggingFilter;
import java.util.Arrays;
import java.util.logging.Filter;
import java.util.logging.LogRecord;

/** Cleans the exceptions in every log record, Varve's own and its libraries' alike. */
@LoggingFilter(name = "no-values")
public final class NoValuesLogFilter implements Filter {
    /** It reports a failed start, when nothing has been read yet and the message names the setting to mend. */
    private static final String START = "io.quarkus.runtime.Application";

    /** Its message holds the request's query, in which there may be a business key. */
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
