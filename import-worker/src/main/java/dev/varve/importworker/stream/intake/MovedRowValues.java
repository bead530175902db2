package dev.varve.importworker.stream.intake;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.model.Import;
import dev.varve.model.Property;
import dev.varve.model.value.Values;
import dev.varve.platform.staging.StagingReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * Events that move a row to another business key and leave values out. They are staged with the old key's values,
 * and again whenever that key is: it often lies in another partition, which may be read later.
 */
public final class MovedRowValues {
    private static final String COLUMNS = EventHeader.COLUMNS + ", key, \"values\", old_key";

    private final StateStore memory;

    public MovedRowValues(StateStore memory) {
        this.memory = memory;
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    public record Heir(EventHeader header, String key, byte[] values, String oldKey) {}

    /** An heir without its values. {@code bytes} is their length, and that of what it was last staged with. */
    private record Affected(EventHeader header, String key, String oldKey, long bytes) {}

    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    private record Stored(byte[] values, byte @Nullable [] staged) {}

    /** The events at the {@code revised} slots stay heirs only if they are among those added. */
    public void replace(Collection<EventId> revised, Collection<Heir> added) {
        List<EventId> slots = new ArrayList<>(revised);
        added.forEach(heir -> slots.add(heir.header().eventId()));
        memory.remove("heir", slots);
        memory.copy(
                "heir",
                COLUMNS,
                added,
                (heir, copy) -> heir.header()
                        .write(copy)
                        .text(heir.key())
                        .bytea(heir.values())
                        .text(heir.oldKey()));
    }

    /** Stages the new heirs, and those whose old or new key's past the batch has changed so far. */
    public void stage(BatchWriter batch, Import anImport) {
        MemoryBudget.inParts(
                affectedBy(batch),
                heir -> MemoryBudget.describe(batch.entity(), heir.oldKey()),
                (heirs, budget) -> stage(heirs, batch, anImport, budget));
    }

    private void stage(List<Affected> heirs, BatchWriter batch, Import anImport, MemoryBudget budget) {
        RowLayout layout = new RowLayout(batch.entity());
        RowCodec codec = new RowCodec(layout);
        StagingReader staging =
                StagingReader.loading(memory.handle(), batch.entity().id(), batch.number());
        Timeline timeline = staging.timeline(layout);
        Map<String, List<Observation>> observations = staging.observations(
                heirs.stream()
                        .flatMap(heir -> Stream.of(heir.oldKey(), heir.key()))
                        .distinct()
                        .toList(),
                0,
                budget);
        heirs.forEach(heir -> budget.spend(heir.bytes()));
        Map<EventId, Stored> storedValues = storedValues(heirs);
        List<Observation> revisions = new ArrayList<>();
        for (Affected heir : heirs) {
            Stored stored =
                    Objects.requireNonNull(storedValues.get(heir.header().eventId()));
            @Nullable String[] row = codec.decode(stored.values());
            List<Statement> past = timeline.inOrder(Objects.requireNonNull(observations.get(heir.oldKey())));
            inherit(row, timeline.withValues(before(heir.header(), past)), layout, anImport);
            List<Statement> ofNewKey = timeline.inOrder(Objects.requireNonNull(observations.get(heir.key())));
            blankOutFormerRow(row, timeline.withValues(formerRow(heir.header(), ofNewKey)), layout, anImport);
            byte[] staged = stored.staged();
            if (staged != null) {
                keepOmitted(row, codec.decode(staged), layout, anImport);
            }
            byte[] values = codec.encode(row);
            if (!Arrays.equals(values, staged)) {
                Observation revision = heir.header().of(batch.number(), anImport.id(), heir.key(), values);
                budget.spend(revision.bytes());
                revisions.add(revision);
                observations
                        .computeIfAbsent(heir.key(), key -> new ArrayList<>())
                        .add(revision);
            }
        }
        batch.observe(revisions);
        PreparedBatch updates = memory.batch("UPDATE memory.heir SET staged = ? WHERE lane = ? AND \"offset\" = ?");
        revisions.forEach(revision -> updates.add(revision.values(), revision.lane(), revision.offset()));
        updates.execute();
    }

    private Map<EventId, Stored> storedValues(List<Affected> heirs) {
        Query query = memory.query("""
                SELECT lane, "offset", "values", staged FROM memory.heir WHERE import_id = :import AND\s""" + StateStore.AT_SLOTS);
        return StateStore.withSlots(
                        query,
                        heirs.stream().map(heir -> heir.header().eventId()).toList())
                .map((row, context) -> Map.entry(
                        new EventId(row.getInt(1), row.getLong(2)), new Stored(row.getBytes(3), row.getBytes(4))))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** With their own heirs, each after those that it inherits from. */
    private List<Affected> affectedBy(BatchWriter batch) {
        return memory.query("""
                        WITH RECURSIVE affected AS (
                            SELECT * FROM memory.heir WHERE import_id = :import AND staged IS NULL
                            UNION
                            SELECT h.* FROM stg.batch_part p, unnest(p.keys) AS listed (key), memory.heir h
                            WHERE p.entity = :entity AND p.batch = :batch
                              AND h.import_id = :import AND h.old_key = listed.key
                              AND EXISTS (SELECT FROM memory.heir WHERE import_id = :import)
                            UNION
                            SELECT h.* FROM stg.batch_part p, unnest(p.keys) AS listed (key), memory.heir h
                            WHERE p.entity = :entity AND p.batch = :batch
                              AND h.import_id = :import AND h.key = listed.key
                              AND EXISTS (SELECT FROM memory.heir WHERE import_id = :import)
                              AND EXISTS (SELECT FROM %s o
                                          WHERE o.key = h.key AND o.batch = :batch AND o.micros <= h.micros OFFSET 0)
                            UNION
                            SELECT h.* FROM affected a, LATERAL (
                                SELECT * FROM memory.heir WHERE import_id = :import AND old_key = a.key
                                UNION ALL
                                SELECT * FROM memory.heir
                                WHERE import_id = :import AND key = a.key AND micros >= a.micros) h)
                        SELECT %s, key, old_key, octet_length("values") + coalesce(octet_length(staged), 0)
                        FROM affected ORDER BY micros, position, "offset\"""".formatted(batch.observations(), EventHeader.COLUMNS))
                .bind("entity", batch.entity().id())
                .bind("batch", batch.number())
                .map((row, context) ->
                        new Affected(EventHeader.read(row), row.getString(9), row.getString(10), row.getLong(11)))
                .list();
    }

    /** Up to the old key's delete, which has the heir's position and may have been lifted; until that is read, by time. */
    private static List<Statement> before(EventHeader heir, List<Statement> past) {
        for (int i = 0; i < past.size() && heir.position() != null; i++) {
            Observation event = past.get(i).observation();
            if (past.get(i).deletes() && event != null && Arrays.equals(event.position(), heir.position())) {
                return past.subList(0, i);
            }
        }
        return past.stream()
                .filter(statement -> statement.time() <= heir.time())
                .toList();
    }

    /** The new key may have belonged to another row, which was deleted. Returns that row's statements, if so. */
    private static List<Statement> formerRow(EventHeader heir, List<Statement> ofNewKey) {
        List<Statement> past = ofNewKey.stream()
                .filter(statement -> statement.time() <= heir.time())
                .takeWhile(statement -> !isOf(heir, statement.observation()))
                .toList();
        return !past.isEmpty() && past.get(past.size() - 1).deletes() ? past : List.of();
    }

    /** A value that neither the event nor the old key states becomes null, or the fold would keep the former row's. */
    private static void blankOutFormerRow(
            @Nullable String[] row, List<Statement> past, RowLayout layout, Import anImport) {
        @Nullable String[] withFormerValues = row.clone();
        inherit(withFormerValues, past, layout, anImport);
        for (int slot = 0; slot < row.length; slot++) {
            if (!Values.stated(row[slot]) && Values.stated(withFormerValues[slot])) {
                row[slot] = null;
            }
        }
    }

    /** What was inherited for a property stays when the import omits it later, as after its column was dropped. */
    private static void keepOmitted(
            @Nullable String[] row, @Nullable String[] staged, RowLayout layout, Import anImport) {
        List<Property> properties = layout.entity().properties();
        for (int slot = 0; slot < properties.size(); slot++) {
            if (anImport.omit().contains(properties.get(slot).name())) {
                row[slot] = staged[slot];
            }
        }
    }

    private static boolean isOf(EventHeader header, @Nullable Observation event) {
        return event != null && event.lane() == header.partitionId() && event.offset() == header.offset();
    }

    private static void inherit(@Nullable String[] row, List<Statement> past, RowLayout layout, Import anImport) {
        List<Property> properties = layout.entity().properties();
        int[] heritable = IntStream.range(0, properties.size())
                .filter(slot -> !properties.get(slot).key()
                        && !anImport.omit().contains(properties.get(slot).name()))
                .toArray();
        Fold.fillFromLatest(row, heritable, past);
    }
}
