package dev.varve.importworker.capture.postgres.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.events.cell.LogicalType;
import dev.varve.importworker.capture.engine.ColumnConversion;
import dev.varve.importworker.capture.engine.ColumnConverter;
import io.debezium.connector.postgresql.PgOid;
import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.data.SpecialValueDecimal;
import io.debezium.relational.RelationalDatabaseConnectorConfig;
import io.debezium.spi.converter.RelationalColumn;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how each of PostgreSQL's column types is converted. Arrays, composites and extensions' types stay as
 * PostgreSQL prints them: Debezium would leave some out, turn others into bytes, and fail on arrays with several
 * dimensions.
 */
public final class PostgresTypes extends ColumnConverter {
    /** The setting that gives the number of decimal places of the database's currency. */
    public static final String MONEY_SCALE = "money.scale";

    private static final String UNCHANGED = RelationalDatabaseConnectorConfig.DEFAULT_UNAVAILABLE_VALUE_PLACEHOLDER;

    private int moneyScale;

    @Override
    public void configure(Properties settings) {
        moneyScale = Integer.parseInt(settings.getProperty(MONEY_SCALE));
    }

    /** A column of a domain is converted as its base type, which is its native type. */
    @Override
    protected @Nullable ColumnConversion conversion(RelationalColumn column) {
        return switch (column.nativeType()) {
            case PgOid.BOOL -> new ColumnConversion(SchemaBuilder.bool(), Boolean.class::cast);
            case PgOid.INT2 -> new ColumnConversion(SchemaBuilder.int16(), value -> ((Number) value).shortValue());
            case PgOid.INT4 -> new ColumnConversion(SchemaBuilder.int32(), value -> ((Number) value).intValue());
            case PgOid.INT8, PgOid.OID ->
                new ColumnConversion(SchemaBuilder.int64(), value -> ((Number) value).longValue());
            case PgOid.FLOAT4 -> new ColumnConversion(SchemaBuilder.float32(), value -> ((Number) value).floatValue());
            case PgOid.FLOAT8 -> new ColumnConversion(SchemaBuilder.float64(), value -> ((Number) value).doubleValue());
            case PgOid.NUMERIC -> new ColumnConversion(SchemaBuilder.string(), PostgresTypes::numeric);
            case PgOid.MONEY -> new ColumnConversion(SchemaBuilder.string(), this::money);
            case PgOid.BYTEA -> new ColumnConversion(SchemaBuilder.bytes(), PostgresTypes::bytes);
            case PgOid.DATE -> PostgresTimes.date();
            case PgOid.TIMESTAMP -> PostgresTimes.timestamp(column);
            case PgOid.TIMESTAMPTZ -> PostgresTimes.zonedTimestamp(column);
            case PgOid.TIME -> PostgresTimes.time(column);
            case PgOid.TIMETZ -> PostgresTimes.zonedTime();
            case PgOid.INTERVAL -> PostgresTimes.interval();
            case PgOid.BPCHAR -> text(SchemaBuilder.string().name(LogicalType.PADDED_TEXT_NAME));
            // Debezium would drop its leading zeros, and fail on a long one that an update left alone.
            case PgOid.VARBIT -> text(SchemaBuilder.string().name(LogicalType.BIT_TEXT_NAME));
            case PgOid.BIT -> null;
            default -> column.typeName().equals("hstore") ? null : text(SchemaBuilder.string());
        };
    }

    private static ColumnConversion text(SchemaBuilder schema) {
        return new ColumnConversion(schema, value -> isUnchanged(value) ? UNCHANGED : printed(value));
    }

    private static String printed(Object value) {
        try {
            return value instanceof SQLXML xml ? xml.getString() : value.toString();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object bytes(Object value) {
        return isUnchanged(value) ? UNCHANGED.getBytes(UTF_8) : (byte[]) value;
    }

    private static String numeric(Object value) {
        if (value instanceof SpecialValueDecimal number) {
            return number.getDecimalValue().map(BigDecimal::toPlainString).orElseGet(number::toString);
        }
        return isUnchanged(value) ? UNCHANGED : value.toString();
    }

    /** The engine's sessions print money in the C locale, which has two places whatever the currency. */
    private String money(Object value) {
        return new BigDecimal(((BigDecimal) value).unscaledValue(), moneyScale).toPlainString();
    }

    /** Whether it stands for a large value that an update left alone. */
    private static boolean isUnchanged(Object value) {
        return UnchangedToastedReplicationMessageColumn.isUnchangedToastedValue(value);
    }
}
