package dev.varve.loadservice;

import dev.varve.loadservice.load.Loader;
import dev.varve.loadservice.migration.Migrator;
import dev.varve.loadservice.transaction.LoadDatabase;
import dev.varve.platform.concurrent.KeyedExecutor;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.job.JobLogScope;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.kafka.UnreadableRecords;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.PublishedModel;
import dev.varve.protocol.message.Staged;
import dev.varve.protocol.message.Topic;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.scheduler.Scheduled;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/** Takes the load service's messages, and acknowledges each when its work is committed. */
@Singleton
class LoadInbox {
    private final StagedBacklog backlog = new StagedBacklog();
    private final KeyedExecutor lanes;
    private final Loader loader;
    private final Migrator migrator;
    private final LoadDatabase database;
    private final Bus bus;

    LoadInbox(
            Loader loader,
            Migrator migrator,
            LoadDatabase database,
            Bus bus,
            @ConfigProperty(name = "varve.drain") Duration drain) {
        this.lanes = new KeyedExecutor("load", drain);
        this.loader = loader;
        this.migrator = migrator;
        this.database = database;
        this.bus = bus;
    }

    @Incoming("staged")
    CompletionStage<Void> staged(Message<String> message) {
        Staged staged = UnreadableRecords.read(Topic.STAGED, message.getPayload(), Staged.class)
                .orElse(null);
        if (staged == null) {
            return message.ack();
        }
        int entity = staged.entity();
        if (backlog.add(staged, message::ack)) {
            // Work that can't even record its failure has been logged. Its sender's outbox sends the message again.
            var unused = lanes.submit(entity, () -> load(entity, backlog.begin(entity)))
                    .whenComplete((done, failure) -> backlog.end(entity));
        }
        return CompletableFuture.completedFuture(null);
    }

    /**
     * Kafka can commit no offset past an unacknowledged message, and the connector remembers every later one. So the
     * message of a load that takes long is sent again, and its copy takes its place.
     */
    @Scheduled(every = "1m", skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void renew() {
        for (Staged staged : backlog.sweep()) {
            var unused = bus.send(staged); // a lost one is sent again in a minute
        }
    }

    private void load(int entity, long batch) throws InterruptedException {
        AtomicLong job = new AtomicLong();
        try (JobLogScope scope = new JobLogScope()) {
            loader.loadUpTo(
                    entity,
                    batch,
                    id -> {
                        job.set(id);
                        scope.enter(id);
                    },
                    cause -> waiting(job.get(), "The load failed, and is tried again: " + cause));
        }
    }

    @Incoming("proposed-model")
    @Blocking
    CompletionStage<Void> model(Message<String> message) throws InterruptedException {
        PublishedModel published = database.publishedModel(message.getPayload()).orElse(null);
        if (published == null || published.stage() != PublishedModel.Stage.PROPOSED) {
            return message.ack();
        }
        // An overtaken version may go on waiting for its lock, so each has a lane of its own.
        return run(message, "model " + published.model().version(), () -> {
            try (var unused = JobLogScope.of(published.job())) {
                migrator.migrate(
                        published.model(),
                        published.job(),
                        cause -> waiting(published.job(), "The migration is tried again: " + cause));
            }
        });
    }

    void stop(@Observes @Priority(KeyedExecutor.FIRST_TO_STOP) ShutdownEvent event) {
        lanes.close();
    }

    private CompletionStage<Void> run(Message<String> message, Object lane, Retry.Work work) {
        // Work that can't even record its failure has been logged. Its sender's outbox sends the message again.
        var unused = lanes.submit(lane, work).whenComplete((done, failure) -> message.ack());
        return CompletableFuture.completedFuture(null);
    }

    private void waiting(long job, String why) {
        if (job != 0) {
            var unused = bus.send(JobReport.of(job, JobState.WAITING, why)); // sent again with each failure
        }
    }
}
