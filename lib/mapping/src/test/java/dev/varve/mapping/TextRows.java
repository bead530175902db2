package dev.varve.mapping;

import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Mapping;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Source rows that a test writes as lines of cells, separated by commas. An empty cell is null, and a question mark is a
 * value that the row doesn't state.
 */
record TextRows(List<String> names, List<String> lines, ZoneId zone) implements SourceRows {
    @Override
    public int size() {
        return lines.size();
    }

    @Override
    public @Nullable String[] read(Mapping.Column column, ValueType type, RowErrors errors) {
        String name = column.names().get(0);
        @Nullable String[] values = new String[size()];
        for (int row = 0; row < values.length; row++) {
            String cell = lines.get(row).split(",", -1)[names.indexOf(name)];
            try {
                values[row] =
                        cell.equals("?") ? ValueText.UNSTATED : cell.isEmpty() ? null : type.canonical(cell, zone);
            } catch (BadValue e) {
                errors.add(row, "column " + name + " is no " + type.word());
            }
        }
        return values;
    }
}
