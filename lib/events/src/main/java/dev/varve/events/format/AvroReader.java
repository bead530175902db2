package dev.varve.events.format;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.varve.events.cell.TypedNode;
import dev.varve.model.error.Refusal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.UUID;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads Avro in Confluent's wire format. One instance serves one thread. */
public final class AvroReader {
    /** Newer clients can name the schema in these headers, and leave the body bare. */
    public static final String KEY_SCHEMA_HEADER = "__key_schema_id";

    public static final String VALUE_SCHEMA_HEADER = "__value_schema_id";

    private static final int ID_BYTES = 1 + Integer.BYTES;
    private static final int GUID_BYTES = 1 + 2 * Long.BYTES;
    private static final int MOST_SCHEMAS = 1000;

    private final AvroSchemas registry;
    private final Cache<String, AvroDatumReader> known =
            CacheBuilder.newBuilder().maximumSize(MOST_SCHEMAS).build();

    /** Kept for a short while, so that a run of bad records doesn't ask the registry for each. */
    private final Cache<String, Refusal> unusable = CacheBuilder.newBuilder()
            .maximumSize(MOST_SCHEMAS)
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    public AvroReader(AvroSchemas registry) {
        this.registry = registry;
    }

    /** Whether a header or the body names a schema. No JSON starts with a zero byte. */
    public static boolean isAvro(byte[] body, byte @Nullable [] header) {
        return isId(header) || (body.length >= ID_BYTES && body[0] == 0);
    }

    /** Whether a key is Avro. A 64-bit number or a UUID may start with a zero byte too, but names no schema. */
    public boolean isAvroKey(byte[] key, byte @Nullable [] header) {
        if (isId(header) || (key.length != Long.BYTES && key.length != 2 * Long.BYTES)) {
            return isAvro(key, header);
        }
        try {
            if (key[0] == 0) {
                readerFor(key).read(key, ID_BYTES);
            }
            return key[0] == 0;
        } catch (Refusal e) {
            return false;
        }
    }

    /** Throws a {@link Refusal} if the registry lacks the body's schema, or the body doesn't fit it. */
    public TypedNode read(byte[] body, byte @Nullable [] header) {
        return header != null && isId(header)
                ? readerFor(header).read(body, 0)
                : readerFor(body).read(body, ID_BYTES);
    }

    private static boolean isId(byte @Nullable [] header) {
        return header != null
                && ((header.length == GUID_BYTES && header[0] == 1) || (header.length == ID_BYTES && header[0] == 0));
    }

    private AvroDatumReader readerFor(byte[] start) {
        ByteBuffer bytes = ByteBuffer.wrap(start);
        String id = bytes.get() == 0 ? "ids/" + bytes.getInt() : "guids/" + new UUID(bytes.getLong(), bytes.getLong());
        AvroDatumReader reader = known.getIfPresent(id);
        if (reader == null) {
            reader = new AvroDatumReader(fetch(id));
            known.put(id, reader);
        }
        return reader;
    }

    private Schema fetch(String id) {
        Refusal recent = unusable.getIfPresent(id);
        if (recent != null) {
            throw recent;
        }
        try {
            return registry.schema(id)
                    .orElseThrow(() -> new Refusal("the registry has no schema " + id.substring(id.indexOf('/') + 1)
                            + "; check that `schema_registry` is the producer's, then retry"));
        } catch (Refusal e) {
            unusable.put(id, e);
            throw e;
        }
    }
}
