package dev.varve.platform.table;

import static java.util.stream.Collectors.joining;

import dev.varve.model.Property;
import dev.varve.model.retype.NarrowedKey;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.ValueType;
import dev.varve.platform.database.Databases;
import java.util.Collection;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jdbi.v3.core.statement.SqlStatement;

/** Builds SQL for the columns that hold the parts of a business key: an entity's own, or a relationship's {@code via}. */
public record KeyColumns(List<Property> columns) {
    /**
     * A subquery of the table's rows whose columns hold one of the keys that {@link #bind} gives. Its form leaves the
     * planner only the index, since statistics may call a table empty that this very transaction has filled.
     *
     * @param condition empty, or more SQL that starts with AND
     */
    public String rowsOf(EntityTable table, String condition) {
        if (columns.size() == 1) {
            return "(SELECT *, ctid FROM %s WHERE %s = ANY(%s)%s) found"
                    .formatted(
                            table.name(),
                            EntityTable.columns(columns),
                            Databases.unseen(
                                    ":part0", EntityTable.type(columns.get(0).type())),
                            condition);
        }
        return "unnest(%s) wanted (%s), LATERAL (SELECT *, ctid FROM %s WHERE (%s) = (%2$s)%s OFFSET 0) found"
                .formatted(
                        parts(i -> ":part%d::%s[]"
                                .formatted(i, EntityTable.type(columns.get(i).type()))),
                        parts(i -> "bg_part" + i),
                        table.name(),
                        EntityTable.columns(columns),
                        condition);
    }

    /**
     * A condition for {@link #rowsOf} that skips the search in a table without members. Such a table may lack its
     * indexes, and yet be large after a load that was rolled back.
     */
    public static String unlessEmpty(EntityTable table) {
        return " AND EXISTS (SELECT FROM %s WHERE %s <> -1)".formatted(table.name(), table.surrogateKey());
    }

    /** No row has a key that doesn't fit a narrowed type. PostgreSQL would refuse A7, and take 007 for 7. */
    public <S extends SqlStatement<S>> S bind(S statement, Collection<String> keys) {
        NarrowedKey narrowed = new NarrowedKey(columns);
        List<List<String>> split = keys.stream()
                .filter(key -> narrowed.misfit(key) == null)
                .map(key -> KeyText.split(key, columns.size()))
                .toList();
        for (int i = 0; i < columns.size(); i++) {
            int part = i;
            statement.bind(
                    "part" + i,
                    Databases.array(split.stream().map(parts -> parts.get(part)).toList()));
        }
        return statement;
    }

    /** SQL for the key as one text, as {@link KeyText#join} makes it. */
    public String text() {
        return columns.size() == 1
                ? canonical(columns.get(0))
                : columns.stream()
                        .map(column -> "replace(replace(%s, chr(92), repeat(chr(92), 2)), '|', chr(92) || '|')"
                                .formatted(canonical(column)))
                        .collect(joining(" || '|' || "));
    }

    private String parts(IntFunction<String> part) {
        return IntStream.range(0, columns.size()).mapToObj(part).collect(joining(", "));
    }

    /** SQL for a column's canonical text. A decimal that was written by hand may have trailing zeros. */
    public static String canonical(Property column) {
        return (column.type() == ValueType.DECIMAL ? "trim_scale(%s)::text" : "%s::text")
                .formatted(EntityTable.column(column));
    }
}
