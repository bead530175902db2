package dev.varve.importworker.capture.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads Kafka Connect's JSON, the format of captured topics. A null stays null, even in a column with a
 * default.
 */
public final class ConnectJson {
    private final JsonConverter withSchemas = converter(true);
    private final JsonConverter bare = converter(false);

    private static JsonConverter converter(boolean schemas) {
        JsonConverter converter = new JsonConverter();
        converter.configure(
                Map.of(
                        JsonConverterConfig.SCHEMAS_ENABLE_CONFIG,
                        schemas,
                        JsonConverterConfig.REPLACE_NULL_WITH_DEFAULT_CONFIG,
                        false),
                false);
        return converter;
    }

    public byte[] message(Schema schema, Object value) {
        return withSchemas.fromConnectData(null, schema, value);
    }

    public byte @Nullable [] key(@Nullable Object key) {
        return key instanceof Struct struct ? message(struct.schema(), struct) : null;
    }

    public String payload(Struct value) {
        return new String(bare.fromConnectData(null, value.schema(), value), UTF_8);
    }

    public String schema(Schema schema) {
        return withSchemas.asJsonSchema(schema).toString();
    }

    /** Reads back a message of a captured table's topic. The record has no offset in the source's log. */
    public SourceRecord read(byte @Nullable [] key, byte[] value) {
        SchemaAndValue keyed = withSchemas.toConnectData(null, key);
        SchemaAndValue change = withSchemas.toConnectData(null, value);
        return new SourceRecord(null, null, null, keyed.schema(), keyed.value(), change.schema(), change.value());
    }

    /** The reverse of {@link #schema} and {@link #payload}. */
    public Struct struct(String schema, String payload) {
        String message = "{\"schema\":" + schema + ",\"payload\":" + payload + "}";
        return (Struct) withSchemas.toConnectData(null, message.getBytes(UTF_8)).value();
    }
}
