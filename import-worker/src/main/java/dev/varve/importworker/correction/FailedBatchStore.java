package dev.varve.importworker.correction;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.staging.VoidBatchStore;
import dev.varve.importworker.staging.WithdrawnRejectStore;
import dev.varve.importworker.stream.correct.RefusedEventStore;
import dev.varve.importworker.stream.read.StreamFailureStore;
import dev.varve.model.Entity;
import dev.varve.model.json.Json;
import dev.varve.model.value.BadValue;
import dev.varve.platform.staging.LoadFailure;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;

/** Answers each {@link LoadFailure}, by changing the batches that could not be loaded. */
@Singleton
public class FailedBatchStore {
    private static final String UNANSWERED = """
            SELECT document FROM cor.load_failures f JOIN stg.entity e ON e.id = f.entity
            WHERE f.id IS DISTINCT FROM e.answered_failure""";

    private final StagingDatabase database;
    private final Staging staging;

    private record FailedBatch(StagedBatch.Kind kind, boolean dryRun, boolean rehearsal, boolean undoes) {}

    FailedBatchStore(StagingDatabase database, Staging staging) {
        this.database = database;
        this.staging = staging;
    }

    /** None while no load service has made its view. */
    public List<LoadFailure> unanswered() {
        return database.jdbi()
                .withHandle(handle ->
                        handle.select("SELECT has_table_privilege(to_regclass('cor.load_failures'), 'SELECT') IS TRUE")
                                        .mapTo(boolean.class)
                                        .one()
                                ? unanswered(handle)
                                : List.of());
    }

    /** Does nothing where another worker has answered it. */
    public void answer(Entity entity, LoadFailure failure, RefusedEventStore events) {
        staging.append(entity, lock -> {
            Handle transaction = lock.transaction();
            if (unanswered(transaction).stream().anyMatch(other -> other.id().equals(failure.id()))) {
                amend(transaction, entity, failure, events);
                transaction.execute(
                        "UPDATE stg.entity SET answered_failure = ? WHERE id = ?", failure.id(), entity.id());
            }
            return failure;
        });
    }

    private void amend(Handle transaction, Entity entity, LoadFailure failure, RefusedEventStore events) {
        FailedBatch batch = transaction
                .select("""
                        SELECT kind, dry_run, rehearsal, number IN (SELECT batch FROM stg.undo u WHERE u.entity = b.entity)
                        FROM stg.batch b WHERE entity = ? AND number = ?""", entity.id(), failure.lastBatch())
                .map((row, context) -> new FailedBatch(
                        StagedBatch.Kind.valueOf(row.getString(1)),
                        row.getBoolean(2),
                        row.getBoolean(3),
                        row.getBoolean(4)))
                .one();
        if (batch.kind() == StagedBatch.Kind.EVENTS && !failure.events().isEmpty()) {
            events.reject(transaction);
        } else if (batch.kind() == StagedBatch.Kind.EVENTS) {
            String reason = "Its events can't be loaded into " + entity.slug() + ". "
                    + Objects.requireNonNullElse(failure.reason(), "The load was cancelled.");
            StreamFailureStore.holdEvents(transaction, entity, failure.job(), reason);
        } else if (batch.dryRun() && events.allRejectedBefore(transaction)) {
            events.keepRejected(transaction, batch.rehearsal());
        } else {
            VoidBatchStore.remove(transaction, entity.id(), failure.lastBatch(), failure.job());
            WithdrawnRejectStore.restore(transaction, entity.id(), failure.lastBatch(), failure.job());
            database.outbox().add(transaction, report(entity, failure, batch), failure.job(), null);
        }
    }

    private static JobReport report(Entity entity, LoadFailure failure, FailedBatch batch) {
        if (failure.reason() == null) {
            return JobReport.of(failure.job(), JobState.CANCELLED, "cancelled before it changed anything");
        }
        String place = failure.key() == null ? "" : " at the key " + BadValue.quote(failure.key());
        // These are rehearsed, so the cause has arisen since, or the first release staged them.
        boolean changedStaging = !batch.dryRun()
                && (batch.kind() == StagedBatch.Kind.ERASURE
                        || (batch.kind() == StagedBatch.Kind.CORRECTION && !batch.undoes()));
        String outcome = !changedStaging
                ? "Nothing was changed. Mend the cause, and run the job again."
                : batch.kind() == StagedBatch.Kind.ERASURE
                        ? "The key has left staging, but not the table. Mend the cause, and forget it again."
                        : "The table is as it was. Mend the cause, and run `varve reprocess " + entity.slug() + "`.";
        return JobReport.of(
                failure.job(),
                JobState.FAILED,
                "The load of %s failed%s. %s %s".formatted(entity.slug(), place, failure.reason(), outcome));
    }

    private static List<LoadFailure> unanswered(Handle handle) {
        return handle.select(UNANSWERED)
                .mapTo(String.class)
                .map(document -> Json.read(document, LoadFailure.class))
                .list();
    }
}
