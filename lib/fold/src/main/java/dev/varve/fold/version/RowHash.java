package dev.varve.fold.version;

import dev.varve.fold.observation.RowLayout;
import dev.varve.model.Entity;
import dev.varve.model.Scd;
import dev.varve.model.Settings.HashAlgorithm;
import dev.varve.model.value.ValueType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The hash of a row's SCD1 or SCD2 values. Its formula collides on ordinary text, so it is stored for users and
 * never decides whether a row has changed. One instance serves one thread.
 */
public final class RowHash {
    private static final String TIMESTAMP_PADDING = "0000-00-00 00:00:00.000000";

    private final int[] slots;
    private final ValueType[] types;
    private final MessageDigest digest;
    private char[] text = new char[1 << 8];
    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private int length;

    public RowHash(RowLayout layout, Scd scd, HashAlgorithm algorithm) {
        this.slots = stored(layout.entity(), scd) ? layout.slots(scd) : new int[0];
        this.types = Arrays.stream(slots).mapToObj(layout::type).toArray(ValueType[]::new);
        try {
            this.digest = MessageDigest.getInstance(algorithm.standardName());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether the entity's table has a column for this hash. */
    public static boolean stored(Entity entity, Scd scd) {
        return entity.deltaDetection() == Entity.DeltaDetection.HASH
                && !entity.properties(scd).isEmpty();
    }

    /** Null where the table has no such column. */
    public byte @Nullable [] of(@Nullable String[] values) {
        if (slots.length == 0) {
            return null;
        }
        length = 0;
        for (int i = 0; i < slots.length; i++) {
            String value = values[slots[i]];
            append(i == 0 ? "" : "_");
            if (value == null) {
                append("_NULL_");
            } else if (types[i] == ValueType.BOOLEAN) {
                append(value.equals("true") ? "1" : "0");
            } else {
                append(value);
                if (types[i] == ValueType.TIMESTAMP) {
                    append(TIMESTAMP_PADDING.substring(value.length()));
                }
            }
        }
        if (bytes.capacity() < 2 * length) {
            bytes = ByteBuffer.allocate(2 * text.length).order(ByteOrder.LITTLE_ENDIAN);
        }
        // A string's chars are UTF-16 already, and the charset's encoder would cost more than the digest.
        bytes.asCharBuffer().put(text, 0, length);
        digest.update(bytes.array(), 0, 2 * length);
        return digest.digest();
    }

    private void append(String part) {
        if (length + part.length() > text.length) {
            text = Arrays.copyOf(text, length + part.length() + text.length);
        }
        part.getChars(0, part.length(), text, length);
        length += part.length();
    }
}
