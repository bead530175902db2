package dev.varve.importworker.reading;

import com.google.common.collect.Lists;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Where one reading import stands: its rows of {@code stg.reading} and {@code stg.input_position}. */
final class ReadingTable {
    /** A condition on {@code stg.stream} that is true unless the stream is paused or stopped. */
    static final String RUNS = "halt IS NULL AND stopped_version < (SELECT version FROM stg.model)";

    /** A condition on {@code stg.stream s} that is true while a reading import has something to stage. */
    static final String IS_BEHIND = """
            (SELECT bool_and(change_number = last_change) IS NOT TRUE
             FROM stg.input_positions p JOIN cor.entity_changes USING (entity) WHERE p.import_id = s.import_id)""";

    private final Handle handle;
    private final ReadingImport reading;

    /**
     * @param current whether its observations follow its present definition
     * @param untraced whether it may have observations from a time when it had other joins. Nothing tells their roots.
     */
    record State(long revision, boolean current, boolean untraced) {}

    /** {@code staged} is null if the import has yet to read that entity. */
    record Position(int entity, @Nullable Long staged, long lastChange) {}

    ReadingTable(Handle handle, ReadingImport reading) {
        this.handle = handle;
        this.reading = reading;
    }

    /** Covers all of the model that decides what the import makes of its inputs' rows. */
    static String digest(ReadingImport reading) {
        Entity entity = reading.entity();
        return DigestUtils.sha256Hex(Json.write(List.of(
                reading.definition(),
                entity.slug(),
                entity.properties(),
                entity.relationships(),
                entity.rules(),
                shape(reading))));
    }

    /** Covers what its links and derived keys depend on. */
    private static String shape(ReadingImport reading) {
        return Json.write(List.of(
                Lists.transform(reading.inputs(), input -> List.of(input.id(), ids(input.keys()))),
                Lists.transform(
                        reading.joins(),
                        join -> List.of(
                                join.left().side(),
                                ids(join.left().properties()),
                                ids(join.right().properties()),
                                join.full()))));
    }

    /** A property that is widened keeps its id, but its values may be spelled otherwise. */
    private static List<String> ids(List<Property> properties) {
        return Lists.transform(
                properties, property -> property.id() + " " + property.type().word());
    }

    /** Stores the import as that version of the model has it. */
    void follow(int modelVersion) {
        String digest = digest(reading);
        if (!StreamTable.of(handle, reading.id()).hasDefinition(digest)) {
            StreamTable.save(handle, reading.definition(), List.of(), digest);
        }
        handle.createUpdate("""
                        INSERT INTO stg.reading (import_id, model_version, ever_read) VALUES (:import, :version, :inputs)
                        ON CONFLICT (import_id) DO UPDATE SET model_version = :version,
                            ever_read = ARRAY(SELECT DISTINCT unnest(reading.ever_read || :inputs))""")
                .bind("import", reading.id())
                .bind("version", modelVersion)
                .bindArray("inputs", Integer.class, inputIds())
                .execute();
    }

    /** Holds the import until the connection releases its advisory locks. False if another worker has it. */
    boolean tryLock() {
        return handle.select("SELECT pg_try_advisory_lock(hashtext('varve reading'), ?)", reading.id())
                .mapTo(boolean.class)
                .one();
    }

    /** Releases the import, and drops the temporary tables of its catch-up. */
    void release() {
        handle.execute("DISCARD TEMP; SELECT pg_advisory_unlock_all()");
    }

    /** Drops the links and derived keys of other joins than the import has now. */
    void reshape() {
        handle.useTransaction(transaction -> {
            int reshaped = handle.createUpdate("""
                            UPDATE stg.reading SET shape = :shape, definition = NULL, untraced = shape IS NOT NULL
                            WHERE import_id = :import AND shape IS DISTINCT FROM :shape""")
                    .bind("shape", shape(reading))
                    .bind("import", reading.id())
                    .execute();
            if (reshaped > 0) {
                clear(handle, reading.id(), "input_link", "derived_key");
            }
        });
    }

    /** Empty if the import is halted, or is stored with another definition. */
    Optional<State> state() {
        return handle.select("""
                        SELECT revision, r.definition IS NOT DISTINCT FROM s.definition AS current, untraced
                        FROM stg.reading r JOIN stg.stream s USING (import_id)
                        WHERE import_id = ? AND s.definition = ? AND\s""" + RUNS, reading.id(), digest(reading))
                .mapTo(State.class)
                .findOne();
    }

    List<Position> positions() {
        return handle.createQuery("""
                        SELECT c.entity, change_number AS staged, last_change FROM cor.entity_changes c
                        LEFT JOIN stg.input_position p ON p.entity = c.entity AND import_id = :import
                        WHERE c.entity = ANY(:inputs)""")
                .bind("import", reading.id())
                .bindArray("inputs", Integer.class, inputIds())
                .mapTo(Position.class)
                .list();
    }

    /** By id, the revisions of the running imports that feed its inputs and have something to stage or to load. */
    Map<Integer, Long> upstreamBehind(Model model) {
        List<Integer> upstream = model.graph().withUpstream(reading.inputs()).stream()
                .flatMap(entity -> model.readingImports(entity).stream())
                .map(Import::id)
                .toList();
        return upstream.isEmpty()
                ? Map.of()
                : handle.createQuery("""
                        SELECT import_id, revision FROM stg.stream s
                        WHERE import_id = ANY(:imports) AND %s AND (%s OR EXISTS (
                            SELECT FROM stg.batch b JOIN cor.loaded_batches USING (entity)
                            WHERE b.job = s.job AND number > loaded_batch))""".formatted(RUNS, IS_BEHIND))
                        .bindArray("imports", Integer.class, upstream)
                        .map((row, context) -> Map.entry(row.getInt("import_id"), row.getLong("revision")))
                        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** Notes that the import has staged what follows from those changes, by its present definition. */
    void advance(List<Position> positions) {
        handle.execute("DELETE FROM stg.input_position WHERE import_id = ?", reading.id());
        positions.forEach(position -> handle.execute(
                "INSERT INTO stg.input_position VALUES (?, ?, ?)",
                reading.id(),
                position.entity(),
                position.lastChange()));
        handle.execute(
                "UPDATE stg.reading SET definition = ? WHERE import_id = ? AND definition IS DISTINCT FROM ?",
                digest(reading),
                reading.id(),
                digest(reading));
    }

    /** Notes that no revised observation from the time of other joins is left. */
    void markAllTraced() {
        handle.execute("UPDATE stg.reading SET untraced = false WHERE import_id = ?", reading.id());
    }

    /** For the rest of the transaction. Statistics may call a table empty that this very transaction fills. */
    static void preferIndexes(Handle transaction) {
        transaction.execute("SET LOCAL enable_seqscan = off");
    }

    static void clear(Handle handle, int importId, String... tables) {
        for (String table : tables) {
            handle.execute("DELETE FROM stg." + table + " WHERE import_id = ?", importId);
        }
    }

    private List<Integer> inputIds() {
        return reading.inputs().stream().map(Entity::id).distinct().toList();
    }
}
