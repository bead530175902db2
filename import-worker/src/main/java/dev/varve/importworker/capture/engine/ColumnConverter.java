package dev.varve.importworker.capture.engine;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.CustomConverter.ConverterRegistration;
import io.debezium.spi.converter.RelationalColumn;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Tells Debezium how one kind of database's columns are converted. Debezium creates a subclass by its name. */
public abstract class ColumnConverter implements CustomConverter<SchemaBuilder, RelationalColumn> {
    /** Null leaves the column to Debezium. */
    protected abstract @Nullable ColumnConversion conversion(RelationalColumn column);

    /**
     * The schema is always optional, so that a null stays null even if the column is NOT NULL by now. Debezium would
     * otherwise put the column's default or a zero in its place.
     */
    @Override
    public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        ColumnConversion conversion = conversion(column);
        if (conversion != null) {
            registration.register(conversion.schema().optional(), value -> conversion.apply(column, value));
        }
    }
}
