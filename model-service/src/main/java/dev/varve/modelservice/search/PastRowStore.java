package dev.varve.modelservice.search;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.RowAtTime;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.json.Json;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.ValueType;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.platform.table.EntityTable;
import dev.varve.protocol.api.Page;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterator;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * Reads a query's rows from a table of the past, by folding the staging that it showed. They come in the order that the
 * table's index would give, and from one snapshot.
 */
final class PastRowStore {
    private static final int KEYS_AT_A_TIME = 1000;

    /** The parts of a key of several, as {@link KeyText#split} finds them. Most keys have no escape, and are faster. */
    private static final String KEY_PARTS = """
            CASE WHEN strpos(key, chr(92)) = 0 THEN string_to_array(key, '|')
                 ELSE ARRAY(SELECT regexp_replace(part[1], :escape, :escaped, 'g')
                            FROM regexp_matches(key || '|', :part, 'g') part) END""";

    private final ModelDatabase database;
    private final Entity entity;
    private final long batch;
    private final RowLayout layout;
    private final RowAtTime rowAtTime;

    /** Null if every row matches. */
    private final @Nullable RowConditions conditions;

    PastRowStore(ModelDatabase database, SearchedTable searched, SearchedTable.Past past) {
        this.database = database;
        entity = searched.entity();
        batch = past.batch();
        layout = new RowLayout(entity);
        RowQuery query = searched.query();
        Long time = query.time();
        rowAtTime = time == null ? RowAtTime.current(layout, past.clock()) : RowAtTime.at(layout, time);
        conditions = query.narrows() ? FoundRowStore.conditions(database, searched.table(), query) : null;
    }

    FoundRows page(List<String> after, int limit, BooleanSupplier timeIsUp) {
        List<FoundRow> found = new ArrayList<>();
        String reached = walk(after, () -> found.size() > limit || timeIsUp.getAsBoolean(), row -> {
            if (found.size() <= limit) {
                found.add(row);
            }
        });
        return reached == null || found.size() > limit
                ? SearchSteps.complete(found, limit)
                : new FoundRows(new Page<>(found, reached), true);
    }

    /** It holds a connection as {@link FoundRowStore#forEach} does. */
    void forEach(Consumer<FoundRow> consumer) {
        walk(List.of(), () -> false, consumer);
    }

    /** Returns the last key that it has looked at if it has stopped before the end, and else null. */
    private @Nullable String walk(List<String> after, BooleanSupplier enough, Consumer<FoundRow> consumer) {
        if (batch == 0) {
            return null;
        }
        return database.jdbi()
                .<@Nullable String, RuntimeException>inTransaction(
                        TransactionIsolationLevel.REPEATABLE_READ, handle -> {
                            FoundRowStore.limitStalls(handle);
                            StagingViewStore staging = StagingViewStore.after(handle, entity.id(), batch);
                            Timeline timeline = staging.timeline(layout);
                            try (ResultIterator<String> keys = keys(handle, staging, after)) {
                                Iterator<List<String>> parts = Iterators.partition(keys, KEYS_AT_A_TIME);
                                while (parts.hasNext()) {
                                    List<String> part = parts.next();
                                    MemoryBudget.inParts(
                                            part,
                                            key -> MemoryBudget.describe(entity, key),
                                            (some, budget) -> matching(
                                                            handle,
                                                            rows(staging.observations(some, 0, budget), timeline))
                                                    .forEach(consumer));
                                    if (parts.hasNext() && enough.getAsBoolean()) {
                                        return part.get(part.size() - 1);
                                    }
                                }
                                return null;
                            }
                        });
    }

    /** Staging's index has the keys in the order of their text, so PostgreSQL sorts them by their types. */
    private ResultIterator<String> keys(Handle handle, StagingViewStore staging, List<String> after) {
        List<Property> parts = entity.keys();
        String typed = IntStream.range(0, parts.size())
                .mapToObj(index -> typedPart(index, parts.get(index).type()))
                .collect(joining(", "));
        String start = IntStream.range(0, after.size())
                .mapToObj(index -> "CAST(:after%d AS %s)"
                        .formatted(index, EntityTable.type(parts.get(index).type())))
                .collect(joining(", "));
        Query keys = handle.createQuery("""
                SELECT key FROM (SELECT key, %s AS parts FROM (%s) known OFFSET 0) split WHERE %s ORDER BY %s""".formatted(
                        parts.size() == 1 ? "ARRAY[key]" : KEY_PARTS,
                        staging.distinctKeysQuery(),
                        after.isEmpty() ? "true" : "(" + typed + ") > (" + start + ")",
                        typed));
        if (parts.size() > 1) {
            keys.bind("part", "((?:[^|\\\\]|\\\\.)*)\\|")
                    .bind("escape", "\\\\(.)")
                    .bind("escaped", "\\1");
        }
        return FoundRowStore.bindKey(keys, "after", after)
                .setFetchSize(KEYS_AT_A_TIME)
                .map((row, context) -> row.getString(1))
                .iterator();
    }

    /** Staging may keep the mark of a key that doesn't fit a narrowed type. Such a key has no row. */
    private static String typedPart(int index, ValueType type) {
        String part = "parts[" + (index + 1) + "]";
        return type == ValueType.TEXT
                ? part + " COLLATE \"default\""
                : "CASE WHEN pg_input_is_valid(%s, '%s') THEN %1$s::%2$s END".formatted(part, EntityTable.type(type));
    }

    private List<FoundRow> rows(Map<String, List<Observation>> observations, Timeline timeline) {
        List<FoundRow> rows = new ArrayList<>();
        observations.forEach((key, ofKey) -> {
            @Nullable String[] values = rowAtTime.of(key, timeline, ofKey);
            if (values != null) {
                Map<String, @Nullable String> named = new LinkedHashMap<>();
                entity.properties().forEach(property -> named.put(property.name(), values[named.size()]));
                rows.add(FoundRow.ofPast(KeyText.split(key, entity.keys().size()), named));
            }
        });
        return rows;
    }

    /** PostgreSQL judges the rows, so that a search means just what it does in a table. Their places stand in for surrogate keys. */
    private List<FoundRow> matching(Handle handle, List<FoundRow> rows) {
        if (conditions == null || rows.isEmpty()) {
            return rows;
        }
        String place = DatabaseNames.surrogateKey(entity.slug());
        ArrayNode records = Json.MAPPER.createArrayNode();
        for (FoundRow row : rows) {
            ObjectNode record = records.addObject().put(place, records.size() - 1);
            entity.properties()
                    .forEach(property ->
                            record.put(property.column(), row.values().get(property.name())));
        }
        String columns = entity.properties().stream()
                .map(property -> EntityTable.column(property) + " " + EntityTable.type(property.type()))
                .collect(joining(", "));
        return handle.createQuery(
                        "SELECT %s FROM json_to_recordset(CAST(:rows AS json)) past (%1$s int, %s) WHERE %s ORDER BY 1"
                                .formatted(EntityTable.quote(place), columns, conditions.match()))
                .bindMap(conditions.arguments())
                .bind("rows", Json.write(records))
                .map((row, context) -> rows.get(row.getInt(1)))
                .list();
    }
}
