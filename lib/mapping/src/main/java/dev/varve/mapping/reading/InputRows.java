package dev.varve.mapping.reading;

import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.InputColumns.InputColumn;
import dev.varve.model.Mapping;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives joined versions to the {@link dev.varve.mapping.Mapper} as a source's rows. */
public record InputRows(ReadingImport reading, List<JoinedVersions> rows) implements SourceRows {
    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public ZoneId zone() {
        return ZoneOffset.UTC;
    }

    @Override
    public @Nullable String[] read(Mapping.Column column, ValueType type, RowErrors errors) {
        InputColumn input = reading.column(column.names());
        boolean isCanonical = type == ValueType.TEXT || type == input.property().type();
        @Nullable String[] values = new String[rows.size()];
        for (int row = 0; row < values.length; row++) {
            String value = rows.get(row).valueOf(input);
            try {
                values[row] = value == null || isCanonical ? value : type.canonical(value);
            } catch (BadValue e) {
                errors.add(row, "column " + column.names().get(0) + ": " + e.getMessage(), column.names());
            }
        }
        return values;
    }

    /** One row's columns that the import reads, by the names that its mappings use. */
    public Map<String, @Nullable String> cells(int row) {
        Map<String, @Nullable String> cells = new LinkedHashMap<>();
        for (InputColumn column : reading.columns()) {
            cells.put(reading.nameOf(column), rows.get(row).valueOf(column));
        }
        return cells;
    }
}
