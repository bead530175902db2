package dev.varve.importworker.job;

import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.platform.concurrent.KeyedExecutor;
import dev.varve.platform.outbox.OutboxRecord;
import dev.varve.protocol.message.Order;
import io.quarkus.runtime.ShutdownEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/** Receives the orders of jobs. An entity's jobs run in their order, and each order is acknowledged when its job ends. */
@Singleton
class OrderConsumer {
    private final JobRunner runner;
    private final StagingDatabase database;
    private final KeyedExecutor executor;

    OrderConsumer(JobRunner runner, StagingDatabase database, @ConfigProperty(name = "varve.drain") Duration drain) {
        this.runner = runner;
        this.database = database;
        this.executor = new KeyedExecutor("import-job", drain);
    }

    @Incoming("orders")
    @Blocking
    CompletionStage<Void> receive(Message<OutboxRecord> message) throws InterruptedException {
        Order order = message.getPayload()
                .fetch(database.jdbi(), Order.class, runner::fail)
                .orElse(null);
        if (order == null) {
            return message.ack();
        }
        executor.submit(order.entity(), () -> runner.runToItsEnd(order), message::ack);
        return CompletableFuture.completedFuture(null);
    }

    void stop(@Observes @Priority(KeyedExecutor.FIRST_TO_STOP) ShutdownEvent event) {
        executor.close();
    }
}
