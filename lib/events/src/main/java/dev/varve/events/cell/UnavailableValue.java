package dev.varve.events.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigInteger;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** Recognises the placeholder that Debezium sends for a large (TOASTed) value which an update left unchanged. It has another form for each type of column. */
public final class UnavailableValue {
    private static final String TEXT = "__debezium_unavailable_value";
    private static final byte[] BYTES = TEXT.getBytes(UTF_8);
    private static final BigInteger UNSCALED = new BigInteger(BYTES);
    private static final String AS_UUID = UUID.nameUUIDFromBytes(BYTES).toString();
    private static final Set<String> STRINGS = Set.of(
            TEXT,
            Base64.getEncoder().encodeToString(BYTES),
            HexFormat.of().formatHex(BYTES),
            "{\"" + TEXT + "\":\"" + TEXT + "\"}");

    private UnavailableValue() {}

    public static boolean is(JsonNode node) {
        return switch (node.getNodeType()) {
            case STRING -> is(node.textValue());
            case NUMBER ->
                (node.isBigDecimal() || node.isBigInteger())
                        && UNSCALED.equals(node.decimalValue().unscaledValue());
            case ARRAY -> node.size() == 1 ? isElement(node.path(0)) : spellsBytes(node);
            case OBJECT ->
                node.size() == 1
                        ? is(node.path(TEXT))
                        : node.size() == 2 && node.has("scale") && is(node.path("value"));
            default -> false;
        };
    }

    /** Checks the length first, which rules out nearly all values without hashing them. */
    static boolean is(String text) {
        return text.length() >= TEXT.length() && text.length() < 3 * TEXT.length() && STRINGS.contains(text);
    }

    private static boolean isElement(JsonNode element) {
        return AS_UUID.equals(element.textValue()) || (!element.isArray() && is(element));
    }

    private static boolean spellsBytes(JsonNode array) {
        return array.size() == BYTES.length
                && IntStream.range(0, BYTES.length).allMatch(i -> array.path(i).longValue() == BYTES[i]);
    }
}
