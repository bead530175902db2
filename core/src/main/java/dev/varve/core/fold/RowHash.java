package dev.varve.core.fold;

import dev.varve.core.model.Entity;
import dev.varve.core.model.Scd;
import dev.varve.core.model.Settings.HashAlgorithm;
import dev.varve.core.value.ValueType;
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
    private final StringBuilder text = new StringBuilder();

    public RowHash(Layout layout, Scd scd, HashAlgorithm algorithm) {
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
        text.setLength(0);
        for (int i = 0; i < slots.length; i++) {
            String value = values[slots[i]];
            text.append(i == 0 ? "" : "_");
            if (value == null) {
                text.append("_NULL_");
            } else if (types[i] == ValueType.BOOLEAN) {
                text.append(value.equals("true") ? '1' : '0');
            } else if (types[i] == ValueType.TIMESTAMP) {
                text.append(value).append(TIMESTAMP_PADDING, value.length(), TIMESTAMP_PADDING.length());
            } else {
                text.append(value);
            }
        }
        // A string's chars are UTF-16 already, and the charset's encoder would cost more than the digest.
        ByteBuffer bytes = ByteBuffer.allocate(2 * text.length()).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asCharBuffer().put(text.toString().toCharArray());
        return digest.digest(bytes.array());
    }
}
