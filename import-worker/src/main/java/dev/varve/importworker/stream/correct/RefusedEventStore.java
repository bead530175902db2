package dev.varve.importworker.stream.correct;

import dev.varve.events.RawRecord;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.json.Json;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Values;
import dev.varve.platform.staging.LoadFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jspecify.annotations.Nullable;

/**
 * Takes the events whose rows PostgreSQL refuses out of the batches that wait for their load.
 *
 * @param records gives an event's record, unless its topic has lost it or its row was joined from several
 */
public record RefusedEventStore(
        Entity entity, LoadFailure failure, Function<LoadFailure.Event, Optional<RawRecord>> records) {

    private static final String OF_EVENT = "key = :key AND lane = :lane AND \"offset\" = :offset";

    /** An event's own reject has its record and may name no key. A joined row's has the key and no record. */
    private static final String REJECT_OF_EVENT =
            "entity = :entity AND lane = :lane AND \"offset\" = :offset AND (key = :key OR record <> '')";

    /** Makes a reject of each of a stream's events. */
    public void reject(Handle transaction) {
        Import anImport = entity.imports().stream()
                .filter(candidate -> candidate.streamJob() == failure.job())
                .findFirst()
                .orElse(null);
        Map<Integer, SourcePartition> lanes = anImport == null
                ? Map.of()
                : StateStore.stored(transaction, anImport.id()).partitions();
        for (LoadFailure.Event event : failure.events()) {
            Optional<byte[]> values = unstage(transaction, event);
            SourcePartition lane = lanes.get(event.lane());
            if (anImport != null && lane != null && values.isPresent() && !revisedLater(transaction, event)) {
                add(transaction, anImport, lane, event, values.get());
            }
        }
    }

    /** Whether there are such events, and each is a reject that a retry or a reprocessing has taken up. */
    public boolean allRejectedBefore(Handle transaction) {
        return !failure.events().isEmpty()
                && failure.events().stream()
                        .allMatch(event -> bind(
                                        transaction.createQuery(
                                                "SELECT EXISTS (SELECT FROM stg.reject WHERE " + REJECT_OF_EVENT + ")"),
                                        event)
                                .mapTo(boolean.class)
                                .one());
    }

    /** Lets a correction's dry run go on without the events. After a rehearsal, the correction leaves them out too. */
    public void keepRejected(Handle transaction, boolean rehearsal) {
        for (LoadFailure.Event event : failure.events()) {
            unstage(transaction, event);
            countReject(transaction);
            if (rehearsal) {
                bind(
                                transaction.createUpdate(
                                        "UPDATE stg.reject SET refused_in = :last, key = :key, reason = :reason WHERE "
                                                + REJECT_OF_EVENT),
                                event)
                        .bind("reason", reason(event))
                        .execute();
            }
        }
    }

    /** The values that the event had staged, which are empty for a delete. Absent if its key was erased meanwhile. */
    private Optional<byte[]> unstage(Handle transaction, LoadFailure.Event event) {
        // A complete snapshot has the keys of its rejected reads too.
        int[] completeSnapshots = entity.imports().stream()
                .filter(anImport -> anImport.snapshots() == Import.Snapshots.COMPLETE)
                .mapToInt(Import::id)
                .toArray();
        return bind(
                        transaction.createQuery("""
                        WITH gone AS (DELETE FROM %1$s WHERE %2$s AND batch BETWEEN :first AND :last RETURNING *),
                             kept AS (
                                INSERT INTO %1$s (batch, micros, "offset", import_id, lane, kind, lifts, key, position, origin)
                                SELECT batch, micros, "offset", import_id, lane, %3$d, lifts, key, position, origin
                                FROM gone WHERE kind = %4$d AND import_id = ANY(:complete))
                        SELECT coalesce("values", '') FROM gone ORDER BY batch DESC LIMIT 1""".formatted(
                                        observations(),
                                        OF_EVENT,
                                        Observation.Kind.KEPT.code(),
                                        Observation.Kind.STATED.code())),
                        event)
                .bind("complete", completeSnapshots)
                .mapTo(byte[].class)
                .findOne();
    }

    /** Then its later form counts, which has its own turn to be loaded. */
    private boolean revisedLater(Handle transaction, LoadFailure.Event event) {
        return bind(
                        transaction.createQuery("SELECT EXISTS (SELECT FROM %s WHERE %s AND batch > :last)"
                                .formatted(observations(), OF_EVENT)),
                        event)
                .mapTo(boolean.class)
                .one();
    }

    private void add(
            Handle transaction, Import anImport, SourcePartition lane, LoadFailure.Event event, byte[] values) {
        String position = lane.place(event.offset());
        if (!anImport.joins().isEmpty()) {
            // One event can change many joined rows. Each takes its own reject back when it changes again.
            position = bind(
                            transaction.createQuery("UPDATE stg.joined_row SET place = coalesce(place, :place) WHERE "
                                    + OF_EVENT + " RETURNING place"),
                            event)
                    .bind("place", position + ", key " + BadValue.quote(event.key()))
                    .mapTo(String.class)
                    .findFirst()
                    .orElse(position);
            transaction.execute("UPDATE stg.stream SET revision = revision + 1 WHERE import_id = ?", anImport.id());
        }
        transaction.execute("DELETE FROM stg.reject WHERE lane = ? AND position = ?", event.lane(), position);
        Optional<RawRecord> record = records.apply(event);
        RejectedRow reject = new RejectedRow(
                anImport.id(),
                event.key(),
                null,
                position,
                reason(event),
                record.map(RawRecord::text).orElseGet(() -> text(values)),
                new RejectedRow.Event(
                        event.lane(),
                        event.offset(),
                        record.map(RawRecord::toBytes).orElse(new byte[0])));
        RejectStore.of(transaction, entity.id()).addRejects(failure.job(), List.of(reject));
        countReject(transaction);
    }

    private void countReject(Handle transaction) {
        transaction.execute(
                "UPDATE stg.batch SET rejected = rejected + 1 WHERE entity = ? AND number = ?",
                entity.id(),
                failure.lastBatch());
    }

    private static String reason(LoadFailure.Event event) {
        return Values.storable(
                "PostgreSQL refuses the row of the key " + BadValue.quote(event.key()) + ": " + event.reason());
    }

    /** The staged values as JSON, by property. */
    private String text(byte[] values) {
        @Nullable String[] row = new RowCodec(new RowLayout(entity)).decode(values);
        Map<String, @Nullable String> stated = new LinkedHashMap<>();
        for (int slot = 0; slot < entity.properties().size(); slot++) {
            if (Values.stated(row[slot])) {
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
