package dev.varve.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.varve.model.value.ValueText;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka record as it arrived.
 *
 * @param headers the last value of each header that has one
 * @param timestamp in milliseconds; negative where the record has none
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record RawRecord(byte @Nullable [] key, byte @Nullable [] value, Map<String, byte[]> headers, long timestamp) {
    public static RawRecord fromBytes(byte[] stored) {
        ByteArrayDataInput in = ByteStreams.newDataInput(stored);
        byte[] key = in.readBoolean() ? read(in) : null;
        byte[] value = in.readBoolean() ? read(in) : null;
        Map<String, byte[]> headers = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            headers.put(new String(read(in), UTF_8), read(in));
        }
        return new RawRecord(key, value, headers, in.readLong());
    }

    /** The whole record, as a reject keeps it for a retry. */
    public byte[] toBytes() {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        writeOptional(out, key);
        writeOptional(out, value);
        out.writeInt(headers.size());
        headers.forEach((name, bytes) -> {
            write(out, name.getBytes(UTF_8));
            write(out, bytes);
        });
        out.writeLong(timestamp);
        return out.toByteArray();
    }

    /** The value, or a tombstone's key, as a text that people can read and PostgreSQL can store. */
    public String text() {
        if (value != null) {
            return text(value);
        }
        return key == null ? "a tombstone without a key" : "a tombstone of the key " + text(key);
    }

    /** The bytes as they read in UTF-8, or in base64 where they are no text. */
    static String text(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return Utf8.isWellFormed(bytes) && text.equals(ValueText.storable(text))
                ? text
                : "base64:" + Base64.getEncoder().encodeToString(bytes);
    }

    private static void writeOptional(ByteArrayDataOutput out, byte @Nullable [] bytes) {
        out.writeBoolean(bytes != null);
        if (bytes != null) {
            write(out, bytes);
        }
    }

    private static void write(ByteArrayDataOutput out, byte[] bytes) {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] read(ByteArrayDataInput in) {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
