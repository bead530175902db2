package dev.varve.importworker.stream.correct;

import dev.varve.events.RawRecord;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.importworker.stream.read.StreamStore;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.json.Json;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueText;
import dev.varve.platform.staging.LoadFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jspecify.annotations.Nullable;

/**
 * Takes the events whose rows PostgreSQL has refused out of the batches that wait for their load, so that the other
 * events can be loaded. The transaction must hold the entity's lock.
 */
public record RefusedEventStore(Handle transaction, Entity entity, LoadFailure failure) {

    private static final String OF_EVENT = "key = :key AND lane = :lane AND \"offset\" = :offset";

    /** An event's own reject has its record and may name no key. A joined row's has the key and no record. */
    private static final String REJECT_OF_EVENT =
            "entity = :entity AND lane = :lane AND \"offset\" = :offset AND (key = :key OR record <> '')";

    /**
     * For a stream's batches: makes a reject of each refused event.
     *
     * @param records the events' records, without those that Kafka has lost and those of joined rows
     */
    public void reject(Map<EventId, RawRecord> records) {
        Import anImport = entity.imports().stream()
                .filter(candidate -> candidate.streamJob() == failure.job())
                .findFirst()
                .orElse(null);
        Map<Integer, SourcePartition> partitions = anImport == null
                ? Map.of()
                : StateStore.stored(transaction, anImport.id()).partitions();
        for (LoadFailure.Event event : failure.events()) {
            Optional<byte[]> values = unstage(event);
            SourcePartition partition = partitions.get(event.lane());
            if (anImport != null && partition != null && values.isPresent() && !revisedLater(event)) {
                addReject(
                        anImport,
                        partition,
                        event,
                        values.get(),
                        records.get(new EventId(partition.id(), event.offset())));
            }
        }
    }

    /** For a correction's dry run: whether the failure names events, and each of them was a reject already. */
    public boolean allRejectedBefore() {
        return !failure.events().isEmpty()
                && failure.events().stream().allMatch(event -> exists("stg.reject", REJECT_OF_EVENT, event));
    }

    /**
     * Lets a correction's dry run go on without the events. For a rehearsal it also marks their rejects, so that
     * {@link CorrectionDraftStore#leaveOutRefusedIn} keeps them out of the real batch.
     */
    public void keepRejected(boolean rehearsal) {
        for (LoadFailure.Event event : failure.events()) {
            unstage(event);
            countReject();
            if (rehearsal) {
                String mark = "UPDATE stg.reject SET refused_in = :last, key = :key, reason = :reason WHERE ";
                bind(transaction.createUpdate(mark + REJECT_OF_EVENT), event)
                        .bind("reason", reason(event))
                        .execute();
            }
        }
    }

    /** Deletes the event's observation. Returns its values, which are empty for a delete; nothing if its key was erased. */
    private Optional<byte[]> unstage(LoadFailure.Event event) {
        // With complete snapshots, a mark of the key stays, or the snapshot would seem to lack the key and delete it.
        int[] completeSnapshots = entity.imports().stream()
                .filter(anImport -> anImport.snapshots() == Import.Snapshots.COMPLETE)
                .mapToInt(Import::id)
                .toArray();
        String sql =
                """
                WITH gone AS (DELETE FROM %1$s WHERE %2$s AND batch BETWEEN :first AND :last RETURNING *),
                     kept AS (
                        INSERT INTO %1$s (batch, micros, "offset", import_id, lane, kind, lifts, key, position, origin)
                        SELECT batch, micros, "offset", import_id, lane, %3$d, lifts, key, position, origin
                        FROM gone WHERE kind = %4$d AND import_id = ANY(:complete))
                SELECT coalesce("values", '') FROM gone ORDER BY batch DESC LIMIT 1""".formatted(observations(), OF_EVENT, Observation.Kind.KEPT.code(), Observation.Kind.STATED.code());
        return bind(transaction.createQuery(sql), event)
                .bind("complete", completeSnapshots)
                .mapTo(byte[].class)
                .findOne();
    }

    /** Whether a later batch has staged the event anew. That form counts then, and its own load will judge it. */
    private boolean revisedLater(LoadFailure.Event event) {
        return exists(observations(), OF_EVENT + " AND batch > :last", event);
    }

    private boolean exists(String table, String condition, LoadFailure.Event event) {
        String sql = "SELECT EXISTS (SELECT FROM %s WHERE %s)".formatted(table, condition);
        return bind(transaction.createQuery(sql), event).mapTo(boolean.class).one();
    }

    private void addReject(
            Import anImport,
            SourcePartition partition,
            LoadFailure.Event event,
            byte[] values,
            @Nullable RawRecord record) {
        String position = partition.place(event.offset());
        if (!anImport.joins().isEmpty()) {
            // One event can change many joined rows. Each takes its own reject back when it changes again.
            String claim = "UPDATE stg.joined_row SET place = coalesce(place, :place) WHERE %s RETURNING place";
            position = bind(transaction.createQuery(claim.formatted(OF_EVENT)), event)
                    .bind("place", position + ", key " + BadValue.quote(event.key()))
                    .mapTo(String.class)
                    .findFirst()
                    .orElse(position);
            StreamStore.raiseRevision(transaction, anImport.id());
        }
        transaction.execute("DELETE FROM stg.reject WHERE lane = ? AND position = ?", event.lane(), position);
        RejectedRow reject = new RejectedRow(
                anImport.id(),
                event.key(),
                null,
                position,
                reason(event),
                record == null ? asJson(values) : record.text(),
                new RejectedRow.Event(event.lane(), event.offset(), record == null ? new byte[0] : record.toBytes()));
        RejectStore.of(transaction, entity.id()).addRejects(failure.job(), List.of(reject));
        countReject();
    }

    private void countReject() {
        transaction.execute(
                "UPDATE stg.batch SET rejected = rejected + 1 WHERE entity = ? AND number = ?",
                entity.id(),
                failure.lastBatch());
    }

    private static String reason(LoadFailure.Event event) {
        return ValueText.storable(
                "PostgreSQL refuses the row of the key " + BadValue.quote(event.key()) + ": " + event.reason());
    }

    /** The staged values as JSON, by property. */
    private String asJson(byte[] values) {
        @Nullable String[] row = new RowCodec(new RowLayout(entity)).decode(values);
        Map<String, @Nullable String> stated = new LinkedHashMap<>();
        for (int slot = 0; slot < entity.properties().size(); slot++) {
            if (ValueText.stated(row[slot])) {
                stated.put(entity.properties().get(slot).name(), row[slot]);
            }
        }
        return Json.write(stated);
    }

    private String observations() {
        return StagedObservationStore.observations(entity.id());
    }

    private <S extends SqlStatement<S>> S bind(S statement, LoadFailure.Event event) {
        return statement
                .bindMethods(event)
                .bind("entity", entity.id())
                .bind("first", failure.firstBatch())
                .bind("last", failure.lastBatch());
    }
}
