package dev.varve.importworker.stream.correct;

import dev.varve.events.RawRecord;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.join.JoinedRowTable;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.json.Json;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueText;
import dev.varve.platform.staging.LoadFailure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jspecify.annotations.Nullable;

/**
 * Takes the events whose rows PostgreSQL has refused out of the batches that wait for their load, so that the other
 * events can be loaded.
 *
 * @param locked holds the entity's lock; it adds no batch
 */
public record RefusedEventStore(BatchWriter locked, LoadFailure failure) {
    private static final String OF_EVENT = "key = :key AND lane = :lane AND \"offset\" = :offset";

    /** An event's own reject has its record and may name no key. A joined row's has the key and no record. */
    private static final String REJECT_OF_EVENT =
            "entity = :entity AND lane = :lane AND \"offset\" = :offset AND (key = :key OR record <> '')";

    /** The values are empty for a delete. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    private record Unstaged(long time, byte[] values) {}

    /**
     * For a stream's batches: makes a reject of each refused event.
     *
     * @param anImport null if the import was removed, whose events then only leave their batches
     * @param records the events' records, without those that Kafka has lost and those of joined rows
     */
    public void reject(@Nullable StreamImport anImport, Map<EventId, RawRecord> records) {
        Map<Integer, SourcePartition> partitions = anImport == null
                ? Map.of()
                : StateStore.stored(locked.transaction(), anImport.id()).partitions();
        for (LoadFailure.Event event : failure.events()) {
            Optional<Unstaged> unstaged = unstage(event);
            SourcePartition partition = partitions.get(event.lane());
            if (anImport != null && partition != null && unstaged.isPresent() && !revisedLater(event)) {
                addReject(anImport, partition, event, unstaged.get(), records);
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
                bind(locked.transaction().createUpdate(mark + REJECT_OF_EVENT), event)
                        .bind("reason", reason(event))
                        .execute();
            }
        }
    }

    /** Deletes the event's observation. Returns it, or nothing if its key was erased. */
    private Optional<Unstaged> unstage(LoadFailure.Event event) {
        // With complete snapshots, a mark of the key stays, or the snapshot would seem to lack the key and delete it.
        int[] completeSnapshots = locked.entity().imports().stream()
                .filter(anImport -> anImport.snapshots() == Import.Snapshots.COMPLETE)
                .mapToInt(Import::id)
                .toArray();
        String sql = """
                WITH gone AS (DELETE FROM %1$s WHERE %2$s AND batch BETWEEN :first AND :last RETURNING *),
                     kept AS (
                        INSERT INTO %1$s (batch, micros, "offset", import_id, lane, kind, lifts, key, position, origin)
                        SELECT batch, micros, "offset", import_id, lane, %3$d, lifts, key, position, origin
                        FROM gone WHERE kind = %4$d AND import_id = ANY(:complete))
                SELECT micros, coalesce("values", '') AS "values" FROM gone ORDER BY batch DESC LIMIT 1""".formatted(
                        locked.observations(), OF_EVENT, Observation.Kind.KEPT.code(), Observation.Kind.STATED.code());
        return bind(locked.transaction().createQuery(sql), event)
                .bind("complete", completeSnapshots)
                .map((row, context) -> new Unstaged(row.getLong("micros"), row.getBytes("values")))
                .findOne();
    }

    /** Whether a later batch has staged the event anew. That form counts then, and its own load will judge it. */
    private boolean revisedLater(LoadFailure.Event event) {
        return exists(locked.observations(), OF_EVENT + " AND batch > :last", event);
    }

    private boolean exists(String table, String condition, LoadFailure.Event event) {
        String sql = "SELECT EXISTS (SELECT FROM %s WHERE %s)".formatted(table, condition);
        return bind(locked.transaction().createQuery(sql), event)
                .mapTo(boolean.class)
                .one();
    }

    private void addReject(
            StreamImport anImport,
            SourcePartition partition,
            LoadFailure.Event event,
            Unstaged unstaged,
            Map<EventId, RawRecord> records) {
        Handle transaction = locked.transaction();
        EventId id = new EventId(partition.id(), event.offset());
        String position = partition.place(event.offset());
        if (anImport.joined()) {
            // One event can change many joined rows, and each has a reject of its own.
            position = new JoinedRowTable(StateStore.stored(transaction, anImport.id()))
                    .claimPlace(event.key(), id, position + ", key " + BadValue.quote(event.key()))
                    .orElse(position);
            StreamTable.of(transaction, anImport.id()).raiseRevision();
        }
        RejectStore rejects = RejectStore.of(transaction, failure.entity());
        rejects.removeReject(new StagedOutput.Place(partition.id(), position));
        rejects.noteLeftOut(failure.job(), position);
        RawRecord record = records.get(id);
        String data = record == null ? asJson(unstaged.values(), anImport.id()) : record.text();
        RejectedRow.Event kept =
                new RejectedRow.Event(partition.id(), event.offset(), record == null ? new byte[0] : record.toBytes());
        StagedOutput output = new StagedOutput();
        output.rejects()
                .add(new RejectedRow(anImport.id(), event.key(), unstaged.time(), position, reason(event), data, kept));
        locked.write(failure.job(), output);
        countReject();
    }

    private void countReject() {
        locked.transaction()
                .execute(
                        "UPDATE stg.batch SET rejected = rejected + 1 WHERE entity = ? AND number = ?",
                        failure.entity(),
                        failure.lastBatch());
    }

    private static String reason(LoadFailure.Event event) {
        return ValueText.storable(
                "PostgreSQL refuses the row of the key " + BadValue.quote(event.key()) + ": " + event.reason());
    }

    /** The staged values as JSON, by property. */
    private String asJson(byte[] values, int importId) {
        Entity entity = locked.entity();
        @Nullable String[] row = new RowCodec(new RowLayout(entity)).decode(values, importId);
        Map<String, @Nullable String> stated = new LinkedHashMap<>();
        for (int slot = 0; slot < entity.properties().size(); slot++) {
            if (ValueText.stated(row[slot])) {
                stated.put(entity.properties().get(slot).name(), row[slot]);
            }
        }
        return Json.write(stated);
    }

    private <S extends SqlStatement<S>> S bind(S statement, LoadFailure.Event event) {
        return statement
                .bindMethods(event)
                .bind("entity", failure.entity())
                .bind("first", failure.firstBatch())
                .bind("last", failure.lastBatch());
    }
}
