package dev.varve.importworker.model;

import dev.varve.importworker.staging.StagedEntityTable;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.Model;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.outbox.OutboxRecord;
import dev.varve.protocol.message.PublishedModel;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/**
 * Holds the current model, as the model service publishes it. It hands a version out only once staging knows all of
 * that version's entities.
 */
@Singleton
public class CurrentModel {
    private final StagingDatabase database;
    private final DeferredStagingChanges deferred;
    private volatile Model model = Model.EMPTY;

    CurrentModel(StagingDatabase database, DeferredStagingChanges deferred) {
        this.database = database;
        this.deferred = deferred;
    }

    @Incoming("current-model")
    @Blocking
    void follow(OutboxRecord record) throws InterruptedException {
        // No job to fail here: the load service fails that of a proposed model, and that of a current one has ended.
        PublishedModel published = record.fetch(database.jdbi(), PublishedModel.class, failure -> {})
                .orElse(null);
        if (published == null) {
            return;
        }
        Model next = published.model();
        if (published.stage() == PublishedModel.Stage.CURRENT && next.version() > model.version()) {
            Retry.untilDone("preparing staging for model version " + next.version(), () -> {
                database.jdbi().useTransaction(transaction -> new StagedEntityTable(transaction).follow(next));
                deferred.showRuleErrors(next);
                publish(next);
                deferred.dropDeletedEntities(next);
            });
        }
    }

    private synchronized void publish(Model next) {
        model = next;
        notifyAll();
    }

    /**
     * The model that is current now. The topic may lag behind, so this asks the database for the version and waits for
     * it. An event that was sent after an apply, and read before this call, is thus never mapped by the model from
     * before that apply.
     */
    public Model latest() throws InterruptedException {
        return atLeast(currentVersion());
    }

    /** The version that is current at the model service, which this worker may not have received yet. */
    public int currentVersion() {
        return database.jdbi().withHandle(handle -> new StagedEntityTable(handle).currentModelVersion());
    }

    /** Waits until this worker has that version or a later one. */
    public synchronized Model atLeast(int version) throws InterruptedException {
        while (model.version() < version) {
            wait();
        }
        return model;
    }

    /** Returns when there is a later version than that or the time has passed. */
    public synchronized void awaitAfter(int version, Duration timeout) throws InterruptedException {
        long end = System.nanoTime() + timeout.toNanos();
        while (model.version() <= version && System.nanoTime() < end) {
            TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
        }
    }
}
