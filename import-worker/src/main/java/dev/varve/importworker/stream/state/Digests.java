package dev.varve.importworker.stream.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * The 128-bit digests that stand for rows and values in an import's state. They are stored, so they must never change.
 */
public final class Digests {
    private Digests() {}

    /** Parts are kept apart: {@code "a", "bc"} and {@code "ab", "c"} have different digests. */
    public static UUID of(int importId, String... parts) {
        Hasher hasher = Hashing.murmur3_128().newHasher().putInt(importId);
        for (String part : parts) {
            hasher.putInt(part.length()).putBytes(part.getBytes(UTF_8));
        }
        return of(hasher);
    }

    public static UUID of(long time, byte[] content) {
        return of(Hashing.murmur3_128().newHasher().putLong(time).putBytes(content));
    }

    private static UUID of(Hasher hasher) {
        ByteBuffer hash = ByteBuffer.wrap(hasher.hash().asBytes());
        return new UUID(hash.getLong(), hash.getLong());
    }
}
