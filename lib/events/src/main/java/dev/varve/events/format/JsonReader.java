package dev.varve.events.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.varve.events.cell.FieldSchema;
import dev.varve.events.cell.TypedNode;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads JSON, bare or inside Kafka Connect's {@code {schema, payload}}. One instance serves one thread. */
public final class JsonReader {
    private static final int MOST_SCHEMAS = 64;
    private static final int MOST_NUMBER_LENGTH = 2 * ValueType.MOST_DIGITS + 2;

    private static final ObjectReader JSON = JsonMapper.builder(JsonFactory.builder()
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(TypedNode.MOST_DEPTH)
                            .maxNumberLength(MOST_NUMBER_LENGTH)
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build()
            .readerFor(JsonNode.class);

    /** A message's schema is most of its bytes, and the same each time. Comparing those bytes spares parsing them again. */
    private final Deque<SchemaPrefix> prefixes = new ArrayDeque<>();

    private final LoadingCache<JsonNode, FieldSchema> schemas =
            CacheBuilder.newBuilder().maximumSize(MOST_SCHEMAS).build(CacheLoader.from(ConnectSchemas::parse));

    /** Throws a {@link Refusal} if the bytes are not one JSON value. */
    public TypedNode read(byte[] bytes) {
        try {
            TypedNode known = afterKnownSchemaPrefix(bytes);
            if (known != null) {
                return known;
            }
            JsonNode node = parse(bytes, 0, bytes.length);
            if (!hasSchema(node)) {
                return new TypedNode(node, FieldSchema.NONE);
            }
            FieldSchema schema = schemas.getUnchecked(node.path("schema"));
            rememberSchemaPrefix(bytes, schema);
            return new TypedNode(node.path("payload"), schema);
        } catch (StreamConstraintsException e) {
            throw new Refusal("the value is past the limits of " + TypedNode.MOST_DEPTH + " levels of nesting, "
                    + MOST_NUMBER_LENGTH + " characters for a number and " + StreamReadConstraints.DEFAULT_MAX_NAME_LEN
                    + " for a name; its producer must send such data as text");
        } catch (IOException | NumberFormatException e) {
            throw new Refusal(
                    "the value is not valid JSON" + cause(e) + "; its producer must send one object a record");
        }
    }

    private static boolean hasSchema(JsonNode node) {
        JsonNode schema = node.path("schema");
        return node.size() == 2
                && node.has("payload")
                && (schema.isNull() || schema.path("type").isTextual());
    }

    private @Nullable TypedNode afterKnownSchemaPrefix(byte[] bytes) {
        int end = bytes.length - 1;
        for (SchemaPrefix prefix : prefixes) {
            int start = prefix.bytes.length;
            if (start < end && bytes[end] == '}' && Arrays.equals(bytes, 0, start, prefix.bytes, 0, start)) {
                try {
                    return new TypedNode(parse(bytes, start, end), prefix.schema);
                } catch (IOException somethingElseFollows) {
                    return null;
                }
            }
        }
        return null;
    }

    private void rememberSchemaPrefix(byte[] bytes, FieldSchema schema) throws IOException {
        try (JsonParser parser = JSON.createParser(bytes)) {
            parser.nextToken();
            if ("schema".equals(parser.nextFieldName())) {
                parser.nextToken();
                parser.skipChildren().nextValue();
                long payload = parser.currentTokenLocation().getByteOffset();
                if (payload > 0) {
                    prefixes.addFirst(new SchemaPrefix(Arrays.copyOf(bytes, (int) payload), schema));
                }
                if (prefixes.size() > MOST_SCHEMAS) {
                    prefixes.removeLast();
                }
            }
        }
    }

    private static JsonNode parse(byte[] bytes, int from, int to) throws IOException {
        try (JsonParser parser = JSON.createParser(bytes, from, to - from)) {
            JsonNode node = JSON.readTree(parser);
            if (node == null) {
                throw new IOException("it is empty, where a tombstone has no value at all");
            }
            if (parser.nextToken() != null) {
                throw new IOException("more follows its end");
            }
            return node;
        }
    }

    /** The start of Jackson's message. The rest is advice for programmers, which would mislead a user. */
    private static String cause(Exception e) {
        String place = e instanceof JsonProcessingException json && json.getLocation() != null
                ? " at byte " + json.getLocation().getByteOffset()
                : "";
        String first = String.valueOf(e.getMessage()).split("\n|: | for `| \\((?:start|for) ", 2)[0];
        return place + ": " + StringUtils.abbreviate(StringUtils.uncapitalize(first), 120);
    }

    /** A message's bytes up to its payload. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    private record SchemaPrefix(byte[] bytes, FieldSchema schema) {}
}
