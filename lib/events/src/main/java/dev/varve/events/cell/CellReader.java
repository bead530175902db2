package dev.varve.events.cell;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.varve.events.cell.Cell.Kind;
import dev.varve.model.Mapping.Unit;
import dev.varve.model.value.BadValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.function.LongFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** Reads a document's values by their schemas. */
public final class CellReader {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** PostgreSQL's longest bit string. Debezium gives a greater length to one that has no fixed length. */
    private static final int MOST_BITS = 83_886_080;

    private final boolean debezium;

    /** Only Debezium's {@code {scale, value}} is a decimal even without a schema. */
    public CellReader(boolean debezium) {
        this.debezium = debezium;
    }

    /** A node that brings its own schema, as a value of an Avro union must. */
    public static JsonNode declared(JsonNode node, FieldSchema schema) {
        return NODES.pojoNode(new TypedNode(node, schema));
    }

    public Cell of(JsonNode node, FieldSchema schema) {
        if (node instanceof POJONode pojo && pojo.getPojo() instanceof TypedNode own) {
            return of(own.node(), own.schema());
        }
        return UnavailableValue.is(node) ? Cell.UNSTATED : value(node, schema);
    }

    private Cell value(JsonNode node, FieldSchema schema) {
        if (node.isNull()) {
            return Cell.NULL;
        }
        return switch (schema.logical()) {
            case UNKNOWN, PLAIN -> plain(node, schema);
            case FLOAT -> node.isNumber() ? real(NumberOutput.toString(node.floatValue(), true)) : plain(node, schema);
            case DOUBLE ->
                node.isNumber() ? real(NumberOutput.toString(node.doubleValue(), true)) : plain(node, schema);
            case BYTES -> node.isTextual() ? new Cell(Kind.BYTES, node.textValue()) : malformed(node);
            case BITS -> bits(node, schema.size());
            case BIT_TEXT ->
                node.isTextual() && StringUtils.containsOnly(node.textValue(), "01")
                        ? new Cell(Kind.BITS, node.textValue())
                        : malformed(node);
            case PADDED_TEXT -> node.isTextual() ? new Cell(Kind.PADDED, node.textValue()) : malformed(node);
            case DECIMAL -> decimal(node, schema.size());
            case VARIABLE_DECIMAL -> variableDecimal(node);
            case DATE ->
                node.canConvertToInt() || node.isTextual()
                        ? counted(node, days -> EpochCounts.date((int) days))
                        : malformed(node);
            case MILLI_TIME -> counted(node, count -> EpochCounts.time(count, ChronoUnit.MILLIS));
            case MICRO_TIME -> counted(node, count -> EpochCounts.time(count, ChronoUnit.MICROS));
            case NANO_TIME -> counted(node, count -> EpochCounts.time(count, ChronoUnit.NANOS));
            case MILLI_TIMESTAMP -> counted(node, count -> EpochCounts.timestamp(count, Unit.MS));
            case MICRO_TIMESTAMP -> counted(node, count -> EpochCounts.timestamp(count, Unit.US));
            case NANO_TIMESTAMP -> counted(node, count -> EpochCounts.timestamp(count, Unit.NS));
            case ISO_TIMESTAMP -> node.isTextual() ? new Cell(Kind.LOCAL_TIME, node.textValue()) : plain(node, schema);
            case MILLI_INSTANT -> instant(node, Unit.MS);
            case MICRO_INSTANT -> instant(node, Unit.US);
            case NANO_INSTANT -> instant(node, Unit.NS);
            case CONNECT_TIMESTAMP ->
                debezium ? counted(node, count -> EpochCounts.timestamp(count, Unit.MS)) : instant(node, Unit.MS);
            case MICRO_DURATION ->
                isLong(node) ? new Cell(Kind.DURATION, Long.toString(node.longValue())) : malformed(node);
        };
    }

    private Cell plain(JsonNode node, FieldSchema schema) {
        if (node.isTextual()) {
            return new Cell(schema.declared() ? Kind.TEXT : Kind.STRING, node.textValue());
        }
        if (node.isIntegralNumber()) {
            return new Cell(schema.declared() ? Kind.NUMBER : Kind.WHOLE, node.asText());
        }
        if (node.isNumber()) {
            return node.isBigDecimal() ? number(node.decimalValue()) : real(node.asText());
        }
        if (node.isBoolean()) {
            return new Cell(Kind.BOOLEAN, node.asText());
        }
        if (debezium && !schema.declared() && node.size() == 2) {
            Cell decimal = variableDecimal(node);
            if (decimal.kind() == Kind.NUMBER) {
                return decimal;
            }
        }
        return container(node, schema);
    }

    private Cell container(JsonNode node, FieldSchema schema) {
        try {
            return new Cell(Kind.JSON, children(node, schema).toString());
        } catch (BadValue e) {
            return malformed(node);
        }
    }

    /** The container with each value as a text property would hold it, so that a date in an array reads as one. */
    private JsonNode children(JsonNode node, FieldSchema schema) {
        if (node.isArray()) {
            ArrayNode array = NODES.arrayNode();
            node.forEach(element -> array.add(child(element, schema.element())));
            return array;
        }
        ObjectNode object = NODES.objectNode();
        node.forEachEntry((name, field) -> object.set(name, child(field, schema.field(name))));
        return object;
    }

    private JsonNode child(JsonNode node, FieldSchema schema) {
        if (node instanceof POJONode pojo && pojo.getPojo() instanceof TypedNode own) {
            return child(own.node(), own.schema());
        }
        Cell cell = value(node, schema);
        return switch (cell.kind()) {
            case NULL, UNSTATED -> NODES.nullNode();
            case TEXT, PADDED, UTC_TIME, LOCAL_TIME, STRING, BYTES, BITS -> NODES.textNode(cell.text());
            case NUMBER, WHOLE, BOOLEAN, DURATION, JSON -> NODES.rawValueNode(new RawValue(cell.text()));
            case MALFORMED -> throw new BadValue(cell.text(), "does not fit its schema");
        };
    }

    /** NaN and the infinities are no numbers to a decimal property, and words to a text property. */
    private static Cell real(String shortest) {
        return Character.isDigit(shortest.charAt(shortest.length() - 1))
                ? number(new BigDecimal(shortest).stripTrailingZeros())
                : new Cell(Kind.TEXT, shortest);
    }

    private static Cell number(BigDecimal number) {
        return new Cell(Kind.NUMBER, EncodedDecimals.text(number));
    }

    private static Cell decimal(JsonNode node, int scale) {
        if (node.isBigDecimal() || node.isIntegralNumber()) {
            return number(node.decimalValue());
        }
        BigInteger unscaled = node.isTextual() ? EncodedDecimals.unscaled(node.textValue()) : null;
        if (unscaled == null) {
            return malformed(node);
        }
        return scale == FieldSchema.NO_SIZE
                ? new Cell(Kind.BYTES, node.textValue())
                : number(new BigDecimal(unscaled, scale));
    }

    private static Cell variableDecimal(JsonNode node) {
        JsonNode scale = node.path("scale");
        return scale.isInt() && node.path("value").isTextual()
                ? decimal(node.path("value"), scale.intValue())
                : malformed(node);
    }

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

    /** A date or time from its count. Some converters have already made text of it. */
    private static Cell counted(JsonNode node, LongFunction<String> iso) {
        if (node.isTextual()) {
            return new Cell(Kind.TEXT, node.textValue());
        }
        return isLong(node) ? new Cell(Kind.TEXT, iso.apply(node.longValue())) : malformed(node);
    }

    private static Cell instant(JsonNode node, Unit unit) {
        Cell cell = counted(node, count -> EpochCounts.timestamp(count, unit));
        return cell.kind() == Kind.TEXT ? new Cell(Kind.UTC_TIME, cell.text()) : cell;
    }

    private static boolean isLong(JsonNode node) {
        return node.isIntegralNumber() && node.canConvertToLong();
    }

    private static Cell malformed(JsonNode node) {
        return new Cell(Kind.MALFORMED, node.isTextual() ? node.textValue() : node.toString());
    }
}
