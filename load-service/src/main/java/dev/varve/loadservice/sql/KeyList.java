package dev.varve.loadservice.sql;

import static java.util.stream.Collectors.joining;

import dev.varve.core.ddl.Table;
import dev.varve.core.model.Property;
import dev.varve.core.value.Keys;
import dev.varve.core.value.ValueType;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jdbi.v3.core.statement.SqlStatement;

/** Business keys in SQL, for the columns that hold their parts. */
record KeyList(List<Property> columns) {
    /** A condition on the columns, whose keys {@link #bind} gives. */
    String contains() {
        return "(%s) IN (SELECT * FROM unnest(%s))"
                .formatted(
                        Table.columns(columns),
                        IntStream.range(0, columns.size())
                                .mapToObj(i -> ":part%d::%s[]"
                                        .formatted(i, Table.type(columns.get(i).type())))
                                .collect(joining(", ")));
    }

    <S extends SqlStatement<S>> S bind(S statement, Collection<String> keys) {
        List<List<String>> split =
                keys.stream().map(key -> Keys.split(key, columns.size())).toList();
        for (int i = 0; i < columns.size(); i++) {
            int part = i;
            statement.bindArray(
                    "part" + i,
                    String.class,
                    split.stream().map(parts -> parts.get(part)).toList());
        }
        return statement;
    }

    /** What {@link Keys#join} makes of the columns. */
    String text() {
        return columns.size() == 1
                ? canonical(columns.get(0))
                : columns.stream()
                        .map(column -> "replace(replace(%s, chr(92), repeat(chr(92), 2)), '|', chr(92) || '|')"
                                .formatted(canonical(column)))
                        .collect(joining(" || '|' || "));
    }

    /** A decimal that was written by hand may have trailing zeros. */
    private static String canonical(Property column) {
        return (column.type() == ValueType.DECIMAL ? "trim_scale(%s)::text" : "%s::text").formatted(Table.column(column));
    }
}
