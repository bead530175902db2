package dev.varve.loadservice;

import dev.varve.loadservice.load.Loader;
import dev.varve.loadservice.migration.Migrator;
import dev.varve.loadservice.transaction.LoadDatabase;
import dev.varve.platform.concurrent.KeyedExecutor;
import dev.varve.platform.job.JobLogScope;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.outbox.OutboxRecord;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.PublishedModel;
import dev.varve.protocol.message.Staged;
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

/**
 * Where the load service's work arrives: staged batches to load, and proposed models to migrate to. A message is
 * acknowledged when its work has ended.
 */
@Singleton
class LoadInbox {
    private final StagedBacklog backlog = new StagedBacklog();
    private final KeyedExecutor executor;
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
        this.executor = new KeyedExecutor("load", drain);
        this.loader = loader;
        this.migrator = migrator;
        this.database = database;
        this.bus = bus;
    }

    @Incoming("staged")
    CompletionStage<Void> receiveBatch(Message<Staged> message) {
        int entity = message.getPayload().entity();
        if (backlog.add(message.getPayload(), message::ack)) {
            executor.submit(entity, () -> load(entity, backlog.begin(entity)), () -> backlog.end(entity));
        }
        return CompletableFuture.completedFuture(null);
    }

    /**
     * A partition's offset can't be committed past an unacknowledged message, and the connector keeps every later
     * offset in memory. So when a load takes long, its message is sent again and the copy takes its place in the
     * backlog.
     */
    @Scheduled(every = "1m", skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void resendLongLoads() {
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
                    cause -> reportWait(job.get(), "The load failed, and is tried again: " + cause));
        }
    }

    @Incoming("proposed-model")
    @Blocking
    CompletionStage<Void> receiveModel(Message<OutboxRecord> message) throws InterruptedException {
        PublishedModel published = database.publishedModel(message.getPayload()).orElse(null);
        if (published == null || published.stage() != PublishedModel.Stage.PROPOSED) {
            return message.ack();
        }
        // The key is the version, since one that waits for a lock may be overtaken by the next.
        executor.submit("model " + published.model().version(), () -> migrate(published), message::ack);
        return CompletableFuture.completedFuture(null);
    }

    private void migrate(PublishedModel proposed) throws InterruptedException {
        try (var unused = JobLogScope.of(proposed.job())) {
            migrator.migrate(
                    proposed.model(),
                    proposed.job(),
                    cause -> reportWait(proposed.job(), "The migration is tried again: " + cause));
        }
    }

    void stop(@Observes @Priority(KeyedExecutor.FIRST_TO_STOP) ShutdownEvent event) {
        executor.close();
    }

    private void reportWait(long job, String why) {
        if (job != 0) {
            var unused = bus.send(JobReport.of(job, JobState.WAITING, why)); // sent again with each failure
        }
    }
}
