package dev.varve.platform.job;

import org.jboss.logging.MDC;

/** Until it is closed, all that this thread logs carries a job's id. */
public final class JobLogScope implements AutoCloseable {
    private static final String FIELD = "job";

    public static JobLogScope of(long job) {
        JobLogScope scope = new JobLogScope();
        scope.enter(job);
        return scope;
    }

    public void enter(long job) {
        MDC.put(FIELD, Long.toString(job));
    }

    @Override
    public void close() {
        MDC.remove(FIELD);
    }
}
