package dev.varve.importworker.reading;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.value.KeyText;
import dev.varve.platform.database.Databases;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.KeyColumns;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * A reading import's rows of {@code stg.input_link}: the values that each input key has had in the columns of a join. They find
 * a key's partners, including those that it had before it changed. An end whose columns are the key needs none.
 */
final class InputLinkTable {
    private static final int KEY_BYTES = 100;

    private final Handle handle;
    private final Model model;
    private final ReadingImport reading;

    InputLinkTable(Handle handle, Model model, ReadingImport reading) {
        this.handle = handle;
        this.model = model;
        this.reading = reading;
    }

    /** Adds the links of some rows of one side. {@code rows} is SQL for rows of its table. */
    void add(int side, String rows) {
        endsOf(side)
                .forEach(end -> handle.execute(
                        """
                INSERT INTO stg.input_link SELECT %d, %d, key, value FROM (%s) present
                WHERE NOT EXISTS (SELECT FROM %s AND value = present.value OFFSET 0)""".formatted(reading.id(), end.number(), links(end, rows), ofKey(end, "present.key"))));
    }

    /** Notes the present links of keys that have lost values to an erasure, for {@link #dropErased}. */
    void notePresent(int side, List<String> erased) {
        Entity input = reading.inputs().get(side);
        EntityTable table = new EntityTable(input, model.settings());
        KeyColumns keys = new KeyColumns(input.keys());
        for (ReadingImport.JoinEnd end : endsOf(side)) {
            String sql = "INSERT INTO present_link SELECT %d, key, value FROM (%s) present"
                    .formatted(end.number(), links(end, keys.rowsOf(table, KeyColumns.unlessEmpty(table))));
            keys.bind(handle.createUpdate(sql), InputTableStore.possibleKeys(input, erased))
                    .execute();
        }
    }

    /** Deletes all links of the erased keys, except those that {@link #notePresent} has found. */
    void dropErased() {
        for (int side = 0; side < reading.inputs().size(); side++) {
            int input = reading.inputs().get(side).id();
            endsOf(side).forEach(end -> handle.execute("""
                    DELETE FROM stg.input_link link
                    WHERE import_id = ? AND join_end = ? AND key IN (SELECT key FROM erased_input WHERE entity = ?)
                      AND NOT EXISTS (SELECT FROM present_link p
                                      WHERE (p.join_end, p.key, p.value) = (link.join_end, link.key, link.value))""", reading.id(), end.number(), input));
        }
    }

    Collection<String> keysWith(ReadingImport.JoinEnd end, Collection<String> values, MemoryBudget budget) {
        Set<String> keys = new HashSet<>();
        handle.createQuery("SELECT key FROM unnest(:values::text[]) wanted, LATERAL (%s) linked"
                        .formatted(keysWith(end, "wanted")))
                .bind("values", Databases.array(values))
                .setFetchSize(Databases.FETCH_ROWS)
                .mapTo(String.class)
                .forEach(key -> budget.spend(keys.add(key) ? KEY_BYTES + key.length() : 0));
        return keys;
    }

    /** A subquery of each {@code key} that has had the value which the SQL {@code value} gives. */
    String keysWith(ReadingImport.JoinEnd end, String value) {
        return end.isKey()
                ? "SELECT %1$s AS key WHERE octet_length(%1$s) <= %2$d".formatted(value, KeyText.MOST_BYTES)
                : """
                SELECT key FROM stg.input_link
                WHERE hashtextextended(value, 0) = hashtextextended(%1$s COLLATE "C", 0) AND value = %1$s
                  AND import_id = %2$d AND join_end = %3$d OFFSET 0""".formatted(value, reading.id(), end.number());
    }

    /** A subquery of each {@code value} that the key has had which the SQL {@code key} gives. */
    String valuesOf(ReadingImport.JoinEnd end, String key) {
        return end.isKey() ? "SELECT " + key + " AS value" : "SELECT value FROM " + ofKey(end, key) + " OFFSET 0";
    }

    private String ofKey(ReadingImport.JoinEnd end, String key) {
        return "stg.input_link WHERE key = %s AND import_id = %d AND join_end = %d"
                .formatted(key, reading.id(), end.number());
    }

    private String links(ReadingImport.JoinEnd end, String rows) {
        Entity input = reading.inputs().get(end.side());
        return """
                SELECT DISTINCT (%s) COLLATE "C" AS key, (%s) COLLATE "C" AS value FROM %s
                WHERE %s <> -1 AND (%2$s) IS NOT NULL""".formatted(
                        new KeyColumns(input.keys()).text(),
                        new KeyColumns(end.properties()).text(),
                        rows,
                        new EntityTable(input, model.settings()).surrogateKey());
    }

    private List<ReadingImport.JoinEnd> endsOf(int side) {
        return reading.joins().stream()
                .flatMap(join -> Stream.of(join.left(), join.right()))
                .filter(end -> end.side() == side && !end.isKey())
                .toList();
    }
}
