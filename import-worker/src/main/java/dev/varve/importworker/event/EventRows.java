package dev.varve.importworker.event;

import dev.varve.core.batch.RowErrors;
import dev.varve.core.model.Mapping;
import dev.varve.core.value.BadValue;
import dev.varve.core.value.ValueType;
import dev.varve.core.value.Values;
import dev.varve.importworker.mapping.SourceRows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Events' rows, which need not have the same columns: what a row lacks, it does not state. */
public final class EventRows implements SourceRows {
    private final List<Row> rows;

    public EventRows(List<Row> rows) {
        this.rows = rows;
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public @Nullable String[] read(Mapping.Column column, ValueType type, RowErrors errors) {
        @Nullable String[] values = new String[rows.size()];
        Columns columns = Row.EMPTY.columns();
        int[] found = {};
        for (int i = 0; i < values.length; i++) {
            Row row = rows.get(i);
            if (!row.columns().equals(columns)) {
                columns = row.columns();
                found = columns.find(column);
            }
            if (found.length == 0) {
                values[i] = Values.UNSTATED;
            } else if (found.length > 1) {
                errors.add(i, ambiguity(column, row, found));
            } else {
                try {
                    values[i] = row.cell(found[0]).as(type, column);
                } catch (BadValue e) {
                    errors.add(i, "column " + Values.storable(row.names().get(found[0])) + ": " + e.getMessage());
                }
            }
        }
        return values;
    }

    private static String ambiguity(Mapping.Column column, Row row, int[] found) {
        return Arrays.stream(found)
                        .mapToObj(index -> BadValue.quote(row.names().get(index)))
                        .collect(Collectors.joining(" and ", "the columns ", " each match "))
                + String.join(" or ", column.names()) + "; give the exact name in the import's mappings";
    }
}
