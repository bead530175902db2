package dev.varve.events.cell;

import com.google.common.collect.ImmutableList;
import java.util.HashMap;
import java.util.Map;

/** The ways in which schemas spell values, each with its names in Debezium, Kafka Connect and Avro. */
public enum LogicalType {
    /** There is no schema. */
    UNKNOWN,
    /** Text, a whole number, a boolean or a container; so are JSON, UUIDs, enums, years and ISO intervals. */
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
    /** A timestamp is what a clock showed, in a zone that the event doesn't name. */
    MILLI_TIMESTAMP("io.debezium.time.Timestamp", "local-timestamp-millis"),
    MICRO_TIMESTAMP("io.debezium.time.MicroTimestamp", "local-timestamp-micros"),
    NANO_TIMESTAMP("io.debezium.time.NanoTimestamp", "local-timestamp-nanos"),
    /** Debezium ends it with a Z, although its column has no zone. */
    ISO_TIMESTAMP("io.debezium.time.IsoTimestamp"),
    /** An instant is counted from 1970 in UTC. */
    MILLI_INSTANT("timestamp-millis"),
    MICRO_INSTANT("timestamp-micros"),
    NANO_INSTANT("timestamp-nanos"),
    /** An instant, except that Debezium uses it for the columns without a zone. */
    CONNECT_TIMESTAMP("org.apache.kafka.connect.data.Timestamp"),
    MICRO_DURATION("io.debezium.time.MicroDuration");

    /** Ones and zeros, as Varve's own capture sends a bit string of varying length. */
    public static final String BIT_TEXT_NAME = "dev.varve.BitText";

    /** PostgreSQL's {@code char(n)} with its padding, as Varve's own capture sends it. */
    public static final String PADDED_TEXT_NAME = "dev.varve.PaddedText";

    private static final Map<String, LogicalType> BY_NAME = new HashMap<>();

    static {
        for (LogicalType logical : values()) {
            logical.names.forEach(name -> BY_NAME.put(name, logical));
        }
    }

    private final ImmutableList<String> names;

    LogicalType(String... names) {
        this.names = ImmutableList.copyOf(names);
    }

    /** By the logical type's name, else by the name of the type that carries it. */
    public static LogicalType of(String name, String type) {
        return BY_NAME.getOrDefault(name, BY_NAME.getOrDefault(type, PLAIN));
    }
}
