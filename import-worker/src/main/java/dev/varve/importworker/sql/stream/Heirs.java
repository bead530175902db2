package dev.varve.importworker.sql.stream;

import com.google.common.collect.Lists;
import dev.varve.core.fold.Layout;
import dev.varve.core.fold.Observation;
import dev.varve.core.fold.RowCodec;
import dev.varve.core.fold.Statement;
import dev.varve.core.fold.Timeline;
import dev.varve.core.model.Import;
import dev.varve.core.model.Property;
import dev.varve.core.value.Values;
import dev.varve.importworker.sql.BatchWriter;
import dev.varve.platform.sql.StagingReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Events that move a row to another business key and leave values out. They are staged with the old key's values,
 * and again whenever that key is: it often lies in another partition, which may be read later.
 */
public final class Heirs {
    private static final String COLUMNS = Mark.COLUMNS + ", key, \"values\", old_key";

    private final Memory memory;

    public Heirs(Memory memory) {
        this.memory = memory;
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    public record Heir(Mark mark, String key, byte[] values, String oldKey) {}

    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    private record Stored(Heir heir, byte @Nullable [] staged) {}

    /** The events at the {@code revised} slots stay heirs only if they are among those added. */
    public void replace(Collection<Mark.Slot> revised, Collection<Heir> added) {
        List<Mark.Slot> slots = new ArrayList<>(revised);
        added.forEach(heir -> slots.add(heir.mark().slot()));
        memory.remove("heir", slots);
        memory.copy(
                "heir",
                COLUMNS,
                added,
                (heir, copy) -> heir.mark()
                        .write(copy)
                        .text(heir.key())
                        .bytea(heir.values())
                        .text(heir.oldKey()));
    }

    /** Stages the new heirs, and those whose old or new key's past the batch has changed so far. */
    void stage(BatchWriter batch, Import feed) {
        List<Stored> heirs = affectedBy(batch);
        if (heirs.isEmpty()) {
            return;
        }
        Layout layout = new Layout(batch.entity());
        RowCodec codec = new RowCodec(layout);
        StagingReader staging =
                StagingReader.loading(memory.handle(), batch.entity().id(), batch.number());
        Timeline timeline = staging.timeline(layout);
        Map<String, List<Observation>> observations = staging.observations(heirs.stream()
                .flatMap(stored ->
                        Stream.of(stored.heir().oldKey(), stored.heir().key()))
                .distinct()
                .toList());
        List<Observation> revisions = new ArrayList<>();
        for (Stored stored : heirs) {
            Heir heir = stored.heir();
            @Nullable String[] row = codec.decode(heir.values());
            List<Statement> past = timeline.of(Objects.requireNonNull(observations.get(heir.oldKey())));
            inherit(row, before(heir.mark(), past), layout, feed);
            List<Statement> ofNewKey = timeline.of(Objects.requireNonNull(observations.get(heir.key())));
            blankOutFormerRow(row, heir.mark(), ofNewKey, layout, feed);
            byte[] staged = stored.staged();
            if (staged != null) {
                keepOmitted(row, codec.decode(staged), layout, feed);
            }
            byte[] values = codec.encode(row);
            if (!Arrays.equals(values, staged)) {
                Observation revision = heir.mark().of(batch.number(), feed.id(), heir.key(), values);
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

    /** With their own heirs, each after those that it inherits from. */
    private List<Stored> affectedBy(BatchWriter batch) {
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
                        SELECT %s, staged FROM affected ORDER BY micros, position, "offset\"""".formatted(batch.observations(), COLUMNS))
                .bind("entity", batch.entity().id())
                .bind("batch", batch.number())
                .map((row, context) -> new Stored(
                        new Heir(Mark.read(row), row.getString(9), row.getBytes(10), row.getString(11)),
                        row.getBytes(12)))
                .list();
    }

    /** Up to the old key's delete, which has the heir's position and may have been lifted; until that is read, by time. */
    private static List<Statement> before(Mark heir, List<Statement> past) {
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

    /**
     * The new key may have belonged to another row, which was deleted. A value that neither the event nor the
     * old key states becomes null then, since the fold would otherwise keep that other row's.
     */
    private static void blankOutFormerRow(
            @Nullable String[] row, Mark heir, List<Statement> ofNewKey, Layout layout, Import feed) {
        List<Statement> past = ofNewKey.stream()
                .filter(statement -> statement.time() <= heir.time())
                .takeWhile(statement -> !isOf(heir, statement.observation()))
                .toList();
        if (past.isEmpty() || !past.get(past.size() - 1).deletes()) {
            return;
        }
        @Nullable String[] withFormerValues = row.clone();
        inherit(withFormerValues, past, layout, feed);
        for (int slot = 0; slot < row.length; slot++) {
            if (!Values.stated(row[slot]) && Values.stated(withFormerValues[slot])) {
                row[slot] = null;
            }
        }
    }

    /** What was inherited for a property stays when the import omits it later, as after its column was dropped. */
    private static void keepOmitted(@Nullable String[] row, @Nullable String[] staged, Layout layout, Import feed) {
        List<Property> properties = layout.entity().properties();
        for (int slot = 0; slot < properties.size(); slot++) {
            if (feed.omit().contains(properties.get(slot).name())) {
                row[slot] = staged[slot];
            }
        }
    }

    private static boolean isOf(Mark mark, @Nullable Observation event) {
        return event != null && event.lane() == mark.lane() && event.offset() == mark.offset();
    }

    private static void inherit(@Nullable String[] row, List<Statement> past, Layout layout, Import feed) {
        List<Property> properties = layout.entity().properties();
        for (Statement statement : Lists.reverse(past)) {
            @Nullable String[] values = statement.values();
            for (int slot = 0; values != null && slot < properties.size(); slot++) {
                if (!Values.stated(row[slot])
                        && !feed.omit().contains(properties.get(slot).name())) {
                    row[slot] = values[slot];
                }
            }
        }
    }
}
