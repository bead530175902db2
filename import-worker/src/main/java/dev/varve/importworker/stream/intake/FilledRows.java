package dev.varve.importworker.stream.intake;

import dev.varve.mapping.EarlierInputs;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Mapping;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Events' rows in which a column that is left out has the value that {@code earlier} gives, if it gives one. */
record FilledRows(SourceRows rows, EarlierInputs earlier) implements SourceRows {
    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public ZoneId zone() {
        return rows.zone();
    }

    @Override
    public @Nullable String[] read(Mapping.Column column, ValueType type, RowErrors errors) {
        return read(new SourceInput(column, type), errors);
    }

    @Override
    public @Nullable String[] read(SourceInput input, RowErrors errors) {
        @Nullable String[] values = rows.read(input, errors);
        for (int row = 0; row < values.length; row++) {
            if (!ValueText.stated(values[row])) {
                values[row] = earlier.value(row, input);
            }
        }
        return values;
    }
}
