package dev.varve.importworker.capture.mysql.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.importworker.capture.engine.ColumnConversion;
import dev.varve.importworker.capture.engine.ColumnConverter;
import io.debezium.connector.binlog.BinlogGeometry;
import io.debezium.data.Json;
import io.debezium.data.geometry.Point;
import io.debezium.spi.converter.RelationalColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how each column type of MySQL and MariaDB is converted, where Debezium would misread it in the log or in a
 * table.
 */
public final class MySqlTypes extends ColumnConverter {
    /** The setting that says whether the server is MariaDB. */
    public static final String MARIADB = "mariadb";

    /** The setting that says whether the engine reads the log. */
    public static final String READS_LOG = "reads.log";

    /** Followed by {@code database.table.column.index}, the setting that gives a label which the DDL misspells. */
    public static final String LABEL = "label.";

    /** Followed by the name of a single-byte character set, the setting that lists its 256 characters. */
    public static final String CHARACTERS = "characters.";

    private static final int UUID_BYTES = 16;

    /** A {@code FLOAT(p)} with more bits is a {@code DOUBLE}. */
    private static final int FLOAT_BITS = 24;

    private Properties settings = new Properties();

    @Override
    public void configure(Properties settings) {
        this.settings = settings;
    }

    /** The type's name without attributes such as UNSIGNED. */
    static String baseType(String typeName) {
        return StringUtils.substringBefore(typeName, ' ').toUpperCase(Locale.ROOT);
    }

    @Override
    protected @Nullable ColumnConversion conversion(RelationalColumn column) {
        return switch (baseType(column.typeName())) {
            case "DATE" -> MySqlTimes.date();
            case "DATETIME" -> MySqlTimes.datetime(column);
            case "TIMESTAMP" -> MySqlTimes.timestamp(column);
            case "TIME" -> MySqlTimes.time();
            case "YEAR" -> MySqlTimes.year();
            case "ENUM" -> MySqlLabels.ofEnum(column, settings);
            case "SET" -> MySqlLabels.ofSet(column, settings);
            case "FLOAT", "FLOAT4" ->
                column.scale().isEmpty() && column.length().orElse(0) > FLOAT_BITS ? doubles() : floats();
            case "REAL" -> doubles();
            // As the server has it: a TINYINT(1), which may hold 2.
            case "BOOL", "BOOLEAN" ->
                new ColumnConversion(SchemaBuilder.int16(), value -> ((Number) value).shortValue());
            case "UUID" -> new ColumnConversion(SchemaBuilder.string(), MySqlTypes::uuid);
            case "JSON" ->
                isSet(MARIADB)
                        ? MySqlText.decoding(bytes -> new String(bytes, UTF_8))
                        : new ColumnConversion(Json.builder(), MySqlJson::text);
            case "BINARY" -> InetColumns.conversion(column);
            case "POINT" -> point();
            case "GEOMETRY",
                    "LINESTRING",
                    "POLYGON",
                    "MULTIPOINT",
                    "MULTILINESTRING",
                    "MULTIPOLYGON",
                    "GEOMETRYCOLLECTION",
                    "GEOMCOLLECTION" -> geometry();
            // In a snapshot the server decodes text, and Debezium would encode it again for a converter.
            default -> isSet(READS_LOG) ? MySqlText.conversion(column, settings) : null;
        };
    }

    private boolean isSet(String setting) {
        return Boolean.parseBoolean(settings.getProperty(setting));
    }

    private static ColumnConversion floats() {
        return new ColumnConversion(SchemaBuilder.float32(), value -> ((Number) value).floatValue());
    }

    private static ColumnConversion doubles() {
        return new ColumnConversion(SchemaBuilder.float64(), value -> Double.valueOf(value.toString()));
    }

    /** The log drops the zero bytes at the end, and Debezium would put them back at the start. */
    private static String uuid(Object value) {
        if (value instanceof byte[] logged) {
            ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(logged, UUID_BYTES));
            return new UUID(bytes.getLong(), bytes.getLong()).toString();
        }
        return value.toString();
    }

    /** Debezium has added a field to its own form, which would be a change in every stored value. */
    private static ColumnConversion geometry() {
        SchemaBuilder builder = SchemaBuilder.struct()
                .optional()
                .field("wkb", Schema.BYTES_SCHEMA)
                .field("srid", Schema.OPTIONAL_INT32_SCHEMA);
        Schema schema = builder.build();
        return spatial(
                builder, shape -> new Struct(schema).put("wkb", shape.getWkb()).put("srid", shape.getSrid()));
    }

    private static ColumnConversion point() {
        SchemaBuilder builder = Point.builder().optional();
        Schema schema = builder.build();
        return spatial(builder, shape -> Point.createValue(schema, shape.getWkb(), shape.getSrid()));
    }

    /** A NOT NULL column that was added to a table has no bytes in the rows that were there. */
    private static ColumnConversion spatial(SchemaBuilder schema, Function<BinlogGeometry, Struct> struct) {
        return new ColumnConversion(schema, value -> {
            byte[] bytes = (byte[]) value;
            return bytes.length == 0 ? null : struct.apply(BinlogGeometry.fromBytes(bytes));
        });
    }
}
