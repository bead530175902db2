package dev.varve.importworker.sql.source;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import io.debezium.time.ZonedTimestamp;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Mends the values that Debezium reads differently from the binary log than from a table. */
public final class BinlogTypes implements CustomConverter<SchemaBuilder, RelationalColumn> {
    private static final int UUID_BYTES = 16;

    @Override
    public void configure(Properties settings) {}

    @Override
    public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        if (column.typeName().equalsIgnoreCase("UUID")) {
            registration.register(SchemaBuilder.string().optional(), BinlogTypes::uuid);
        } else if (column.typeName().equalsIgnoreCase("TIMESTAMP") && column.isOptional()) {
            registration.register(ZonedTimestamp.builder().optional(), BinlogTypes::timestamp);
        }
    }

    /** The log drops the zero bytes at the end, and Debezium would put them back at the start. */
    private static @Nullable Object uuid(@Nullable Object value) {
        if (value instanceof byte[] logged) {
            ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(logged, UUID_BYTES));
            return new UUID(bytes.getLong(), bytes.getLong()).toString();
        }
        return value == null ? null : value.toString();
    }

    /** The log has the zero date as the epoch, which is no valid TIMESTAMP. */
    private static @Nullable Object timestamp(@Nullable Object value) {
        Object time = value;
        if (value instanceof ZonedDateTime logged) {
            time = logged.toInstant();
        } else if (value instanceof Timestamp read) {
            time = read.toInstant();
        }
        return time == null || time.equals(Instant.EPOCH) ? null : time.toString();
    }
}
