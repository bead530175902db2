package dev.varve.importworker.capture.engine;

import dev.varve.model.error.Refusal;
import io.debezium.spi.converter.RelationalColumn;
import java.util.function.Function;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one column become those of an event.
 *
 * @param convert takes what Debezium has read from the table or from the log, and is never given null
 */
public record ColumnConversion(SchemaBuilder schema, Function<Object, @Nullable Object> convert) {

    /** Debezium also passes the column's default, in a form that the conversion may fail on. Varve doesn't need it. */
    @SuppressWarnings({"ReferenceEquality", "UnusedException"})
    @Nullable
    Object apply(RelationalColumn column, @Nullable Object value) {
        try {
            return value == null ? null : convert.apply(value);
        } catch (RuntimeException e) {
            if (value == column.defaultValue()) {
                return null;
            }
            // No cause is attached, since a stopped source shows only the innermost message.
            throw new Refusal("A value in the column '%s' of '%s' is no %s that Varve can read (%s)."
                    .formatted(column.name(), column.dataCollection(), column.typeName(), e));
        }
    }
}
