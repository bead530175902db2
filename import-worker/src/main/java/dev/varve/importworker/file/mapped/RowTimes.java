package dev.varve.importworker.file.mapped;

import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Mapping;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueType;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the column that dates each row. */
public final class RowTimes {
    private RowTimes() {}

    /** A row without a time, or with one that is not observable after {@code adjust}, gets an error. */
    public static @Nullable Long[] read(
            SourceRows rows, Mapping.Column column, LongUnaryOperator adjust, RowErrors errors) {
        @Nullable String[] texts = rows.read(column, ValueType.TIMESTAMP, errors);
        @Nullable Long[] times = new Long[texts.length];
        String name = "column " + column.names().get(0);
        for (int row = 0; row < texts.length; row++) {
            try {
                if (texts[row] == null) {
                    errors.add(row, name + " dates the row, and has no value");
                } else {
                    times[row] = Times.observable(adjust.applyAsLong(Times.micros(texts[row])));
                }
            } catch (BadValue e) {
                errors.add(row, name + ": " + e.getMessage());
            }
        }
        return times;
    }
}
