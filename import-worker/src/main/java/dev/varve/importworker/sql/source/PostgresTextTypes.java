package dev.varve.importworker.sql.source;

import dev.varve.importworker.event.cell.Logical;
import io.debezium.connector.postgresql.PgOid;
import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.relational.RelationalDatabaseConnectorConfig;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.sql.Types;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Delivers arrays, composites and extensions' types as PostgreSQL prints them. Debezium would leave some of them out,
 * turn others into bytes, and fail on arrays with more than one dimension.
 */
public final class PostgresTextTypes implements CustomConverter<SchemaBuilder, RelationalColumn> {
    private static final Set<Integer> LEFT_TO_DEBEZIUM =
            Set.of(PgOid.INTERVAL, PgOid.JSON, PgOid.JSONB_OID, PgOid.UUID);

    @Override
    public void configure(Properties settings) {}

    @Override
    public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        boolean unusual = column.jdbcType() == Types.OTHER
                && !LEFT_TO_DEBEZIUM.contains(column.nativeType())
                && !column.typeName().equals("hstore");
        if (column.nativeType() == PgOid.VARBIT) {
            // Debezium would drop its leading zeros, and fail on a long one that an update left alone.
            registration.register(
                    SchemaBuilder.string().name(Logical.BIT_TEXT_NAME).optional(), PostgresTextTypes::text);
        } else if (unusual || column.jdbcType() == Types.ARRAY || column.jdbcType() == Types.STRUCT) {
            registration.register(SchemaBuilder.string().optional(), PostgresTextTypes::text);
        }
    }

    private static @Nullable Object text(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        return UnchangedToastedReplicationMessageColumn.isUnchangedToastedValue(value)
                ? RelationalDatabaseConnectorConfig.DEFAULT_UNAVAILABLE_VALUE_PLACEHOLDER
                : value.toString();
    }
}
