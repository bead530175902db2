package dev.varve.importworker.correction;

import dev.varve.events.RawRecord;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.correction.FailedBatchStore.FailedBatch;
import dev.varve.importworker.reading.RefusedKeyStore;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.StagedEntityTable;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.staging.VoidBatchStore;
import dev.varve.importworker.staging.WithdrawnRejectStore;
import dev.varve.importworker.stream.correct.RefusedEventStore;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.EarlierRecords;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.kafka.SourceClusters;
import dev.varve.importworker.stream.read.HeldEventStore;
import dev.varve.importworker.stream.read.StreamStore;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.value.BadValue;
import dev.varve.platform.staging.LoadFailure;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Answers a {@link LoadFailure}. The load service loads no more of the entity until the batches that failed are changed:
 *
 * <ul>
 *   <li>A stream's events whose rows were refused become rejects.
 *   <li>If the stream reads entities, the refused keys become rejects, and keep the history that they had.
 *   <li>A stream whose batches failed for any other cause is stopped, and its events are held.
 *   <li>A correction's dry run goes on without those rejects that were refused again.
 *   <li>Any other job's batch is voided, and the job fails or is cancelled.
 * </ul>
 */
@Singleton
record LoadFailureHandler(StagingDatabase database, Staging staging, StreamStore streams, SourceClusters clusters) {
    /** Does nothing if the entity was deleted, or another worker has answered the failure. */
    void answer(LoadFailure failure, Model model) throws InterruptedException {
        Entity entity = model.entity(failure.entity()).orElse(null);
        if (entity == null) {
            return;
        }
        StreamImport stream = StreamImport.of(model, entity).stream()
                .filter(anImport -> anImport.definition().streamJob() == failure.job())
                .findFirst()
                .orElse(null);
        ReadingImport reading = model.importOfStream(failure.job())
                .filter(model::readsEntities)
                .map(anImport -> new ReadingImport(model, entity, anImport))
                .orElse(null);
        Map<EventId, RawRecord> records =
                stream == null || stream.joined() || failure.events().isEmpty()
                        ? Map.of()
                        : fetch(stream, failure.events());
        // This adds no batch. It only needs the entity's lock.
        staging.append(entity, locked -> {
            FailedBatchStore store = new FailedBatchStore(locked.transaction());
            new StagedEntityTable(locked.transaction()).lockForAnswer(entity.id());
            store.unanswered(failure.id(), model.graph().withDescendants(entity))
                    .ifPresent(stored -> {
                        if (reading != null && !stored.events().isEmpty()) {
                            new RefusedKeyStore(locked, reading).reject(stored);
                        } else {
                            changeBatches(locked, stored, store.lastBatchOf(stored), stream, records);
                        }
                        store.markAnswered(stored);
                    });
            return failure;
        });
    }

    /** Fetches the events' records from Kafka. Staging has only what they were mapped to, and a retry needs them whole. */
    private Map<EventId, RawRecord> fetch(StreamImport anImport, List<LoadFailure.Event> events)
            throws InterruptedException {
        Map<EventId, RawRecord> records = new HashMap<>();
        try (SourceCluster cluster = clusters.connect(anImport.source())) {
            for (SourcePartition partition : streams.progress(anImport.id()).partitions()) {
                NavigableSet<Long> offsets = events.stream()
                        .filter(event -> event.lane() == partition.id())
                        .map(LoadFailure.Event::offset)
                        .collect(Collectors.toCollection(TreeSet::new));
                if (!offsets.isEmpty()) {
                    EarlierRecords.at(cluster, partition, offsets)
                            .forEach(received -> records.put(received.eventId(), received.record()));
                }
            }
        }
        return records;
    }

    private void changeBatches(
            BatchWriter locked,
            LoadFailure failure,
            FailedBatch batch,
            @Nullable StreamImport stream,
            Map<EventId, RawRecord> records) {
        Handle transaction = locked.transaction();
        Entity entity = locked.entity();
        RefusedEventStore refused = new RefusedEventStore(locked, failure);
        if (batch.kind() == StagedBatch.Kind.EVENTS && !failure.events().isEmpty()) {
            refused.reject(stream, records);
        } else if (batch.kind() == StagedBatch.Kind.EVENTS) {
            String reason = (stream == null ? "Its rows" : "Its events") + " can't be loaded into " + entity.slug()
                    + ". " + Objects.requireNonNullElse(failure.reason(), "The load was cancelled.");
            HeldEventStore.holdEvents(transaction, entity, failure.job(), reason);
        } else if (batch.dryRun() && refused.allRejectedBefore()) {
            refused.keepRejected(batch.rehearsal());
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
        return JobReport.of(
                failure.job(),
                JobState.FAILED,
                "The load of %s failed%s. %s %s"
                        .formatted(entity.slug(), place, failure.reason(), remedy(entity, batch)));
    }

    /**
     * Voiding can't bring back an erased key or a stream's replaced state. Such jobs rehearse their load, so they get
     * here only if the cause has arisen since, or if the first release staged them.
     */
    private static String remedy(Entity entity, FailedBatch batch) {
        if (!batch.dryRun() && batch.kind() == StagedBatch.Kind.ERASURE) {
            return "The key has left staging, but not the table. Mend the cause, and forget it again.";
        }
        if (!batch.dryRun() && batch.kind() == StagedBatch.Kind.CORRECTION && !batch.undo()) {
            return "The table is as it was. Mend the cause, and run `varve reprocess " + entity.slug() + "`.";
        }
        if (batch.laterStep()) {
            return "What the job had mended before this stays. Mend the cause, and run the job again.";
        }
        return "Nothing was changed. Mend the cause, and run the job again.";
    }
}
