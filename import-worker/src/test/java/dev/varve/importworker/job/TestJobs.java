package dev.varve.importworker.job;

import dev.varve.importworker.staging.TestStaging;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.protocol.message.Order;
import java.util.concurrent.CompletableFuture;

/** Running jobs for tests that call a job's code directly. Their progress reports go nowhere. */
public final class TestJobs {
    private TestJobs() {}

    /** Opens the order's job in the queue, and returns it as its handler would get it. */
    public static RunningJob start(TestStaging staging, Model model, Entity entity, Order order) {
        staging.openJob(order.job());
        JobReporter reporter =
                new JobReporter(order.job(), (topic, key, value) -> CompletableFuture.completedFuture(null));
        return new RunningJob(order, model, entity, reporter, new JobLockStore(staging.database()));
    }
}
