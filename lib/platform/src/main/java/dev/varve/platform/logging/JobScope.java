package dev.varve.platform.logging;

import org.jboss.logging.MDC;

/** Until it is closed, all that this thread logs carries the id of a job. */
public final class JobScope implements AutoCloseable {
    private static final String FIELD = "job";

    public static JobScope of(long job) {
        JobScope scope = new JobScope();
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
