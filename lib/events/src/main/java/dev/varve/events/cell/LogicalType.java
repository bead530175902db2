package dev.varve.events.cell;

import static dev.varve.events.cell.Cell.malformed;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.varve.events.cell.Cell.Kind;
import dev.varve.model.Mapping.Unit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The types that a schema can give a value, each with its names in Debezium, Kafka Connect and Avro, and how its values
 * are read.
 *
 * <p>To support a new type, add a constant with its schema name, and its case in {@link #read}. If its values look like
 * those of a type that is here already, add only the name. A name that is not listed is read as {@link #PLAIN}.
 */
public enum LogicalType {
    /** The value has no schema. */
    UNKNOWN,
    /** Read as it looks: text, an integer, a boolean or a container, and so JSON, UUIDs, enums, years and ISO intervals. */
    PLAIN,
    FLOAT("float"),
    DOUBLE("double"),
    BYTES("bytes", "fixed"),
    BITS("io.debezium.data.Bits"),
    BIT_TEXT(LogicalType.BIT_TEXT_NAME),
    PADDED_TEXT(LogicalType.PADDED_TEXT_NAME),
    DECIMAL("org.apache.kafka.connect.data.Decimal", "decimal"),
    VARIABLE_DECIMAL("io.debezium.data.VariableScaleDecimal"),
    DATE("io.debezium.time.Date", "org.apache.kafka.connect.data.Date", "date"),
    MILLI_TIME("io.debezium.time.Time", "org.apache.kafka.connect.data.Time", "time-millis"),
    MICRO_TIME("io.debezium.time.MicroTime", "time-micros"),
    NANO_TIME("io.debezium.time.NanoTime"),
    /** The three timestamps are local times, in a zone that the event doesn't name. */
    MILLI_TIMESTAMP("io.debezium.time.Timestamp", "local-timestamp-millis"),
    MICRO_TIMESTAMP("io.debezium.time.MicroTimestamp", "local-timestamp-micros"),
    NANO_TIMESTAMP("io.debezium.time.NanoTimestamp", "local-timestamp-nanos"),
    /** Debezium ends it with a Z, although its column has no zone. */
    ISO_TIMESTAMP("io.debezium.time.IsoTimestamp"),
    /** The three instants are counted from 1970 in UTC. */
    MILLI_INSTANT("timestamp-millis"),
    MICRO_INSTANT("timestamp-micros"),
    NANO_INSTANT("timestamp-nanos"),
    /** An instant, except in Debezium's events, where it is a local time. */
    CONNECT_TIMESTAMP("org.apache.kafka.connect.data.Timestamp"),
    MICRO_DURATION("io.debezium.time.MicroDuration");

    /** Ones and zeros, as Varve's own capture sends a bit string of varying length. */
    public static final String BIT_TEXT_NAME = "dev.varve.BitText";

    /** PostgreSQL's {@code char(n)} with its padding, as Varve's own capture sends it. */
    public static final String PADDED_TEXT_NAME = "dev.varve.PaddedText";

    /** PostgreSQL's longest bit string. Debezium gives a greater length to one that has no fixed length. */
    private static final int MOST_BITS = 83_886_080;

    private static final Map<String, LogicalType> BY_NAME = new HashMap<>();

    static {
        for (LogicalType type : values()) {
            type.names.forEach(name -> BY_NAME.put(name, type));
        }
    }

    private final ImmutableList<String> names;

    LogicalType(String... names) {
        this.names = ImmutableList.copyOf(names);
    }

    /** By the schema's name, such as {@code io.debezium.time.Date}, or else by its base type, such as {@code bytes}. */
    public static LogicalType of(String name, String baseType) {
        return BY_NAME.getOrDefault(name, BY_NAME.getOrDefault(baseType, PLAIN));
    }

    /** The name of the schema's parameter that gives {@link FieldSchema#size}. */
    public String sizeParameter() {
        return this == BITS ? "length" : "scale";
    }

    /**
     * Reads a value that is not null. Returns null if it is to be read as it looks.
     *
     * @param debezium whether the value is from one of Debezium's events
     */
    @Nullable
    Cell read(JsonNode node, int size, boolean debezium) {
        return switch (this) {
            case UNKNOWN, PLAIN -> null;
            case FLOAT -> node.isNumber() ? Cell.floatingPoint(NumberOutput.toString(node.floatValue(), true)) : null;
            case DOUBLE -> node.isNumber() ? Cell.floatingPoint(NumberOutput.toString(node.doubleValue(), true)) : null;
            case BYTES -> text(node, Kind.BYTES);
            case BITS -> bits(node, size);
            case BIT_TEXT -> StringUtils.containsOnly(node.asText(), "01") ? text(node, Kind.BITS) : malformed(node);
            case PADDED_TEXT -> text(node, Kind.PADDED);
            case DECIMAL -> decimal(node, size);
            case VARIABLE_DECIMAL -> variableDecimal(node);
            case DATE ->
                node.canConvertToInt() || node.isTextual()
                        ? counted(node, days -> EpochCounts.date((int) days))
                        : malformed(node);
            case MILLI_TIME -> counted(node, count -> EpochCounts.time(count, ChronoUnit.MILLIS));
            case MICRO_TIME -> counted(node, count -> EpochCounts.time(count, ChronoUnit.MICROS));
            case NANO_TIME -> counted(node, count -> EpochCounts.time(count, ChronoUnit.NANOS));
            case MILLI_TIMESTAMP -> timestamp(node, Unit.MS);
            case MICRO_TIMESTAMP -> timestamp(node, Unit.US);
            case NANO_TIMESTAMP -> timestamp(node, Unit.NS);
            case ISO_TIMESTAMP -> node.isTextual() ? text(node, Kind.LOCAL_TIME) : null;
            case MILLI_INSTANT -> instant(node, Unit.MS);
            case MICRO_INSTANT -> instant(node, Unit.US);
            case NANO_INSTANT -> instant(node, Unit.NS);
            case CONNECT_TIMESTAMP -> debezium ? timestamp(node, Unit.MS) : instant(node, Unit.MS);
            case MICRO_DURATION ->
                isLong(node) ? new Cell(Kind.DURATION, Long.toString(node.longValue())) : malformed(node);
        };
    }

    private static Cell text(JsonNode node, Kind kind) {
        return node.isTextual() ? new Cell(kind, node.textValue()) : malformed(node);
    }

    private static Cell timestamp(JsonNode node, Unit unit) {
        return counted(node, count -> EpochCounts.timestamp(count, unit));
    }

    private static Cell instant(JsonNode node, Unit unit) {
        Cell cell = timestamp(node, unit);
        return cell.kind() == Kind.TEXT ? new Cell(Kind.UTC_TIME, cell.text()) : cell;
    }

    /** A date or time from its count. Some converters have already made text of it. */
    private static Cell counted(JsonNode node, LongFunction<String> iso) {
        if (node.isTextual()) {
            return new Cell(Kind.TEXT, node.textValue());
        }
        return isLong(node) ? new Cell(Kind.TEXT, iso.apply(node.longValue())) : malformed(node);
    }

    private static Cell decimal(JsonNode node, int scale) {
        if (node.isBigDecimal() || node.isIntegralNumber()) {
            return Cell.number(node.decimalValue());
        }
        BigInteger unscaled = node.isTextual() ? EncodedDecimals.unscaled(node.textValue()) : null;
        if (unscaled == null) {
            return malformed(node);
        }
        return scale == FieldSchema.NO_SIZE
                ? new Cell(Kind.BYTES, node.textValue())
                : Cell.number(new BigDecimal(unscaled, scale));
    }

    static Cell variableDecimal(JsonNode node) {
        JsonNode scale = node.path("scale");
        return scale.isInt() && node.path("value").isTextual()
                ? decimal(node.path("value"), scale.intValue())
                : malformed(node);
    }

    /** Debezium sends the bits in base64, with the lowest byte first. */
    private static Cell bits(JsonNode node, int length) {
        if (!node.isTextual()) {
            return malformed(node);
        }
        try {
            byte[] bytes = Base64.getDecoder().decode(node.textValue());
            ArrayUtils.reverse(bytes);
            String bits = new BigInteger(1, bytes).toString(2);
            return new Cell(Kind.BITS, StringUtils.leftPad(bits, length > MOST_BITS ? 0 : Math.max(length, 0), '0'));
        } catch (IllegalArgumentException e) {
            return malformed(node);
        }
    }

    private static boolean isLong(JsonNode node) {
        return node.isIntegralNumber() && node.canConvertToLong();
    }
}
