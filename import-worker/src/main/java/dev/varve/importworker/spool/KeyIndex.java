package dev.varve.importworker.spool;

import com.google.common.math.LongMath;
import java.util.BitSet;
import java.util.Comparator;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Finds a spool's rows by their keys: a hash table of row numbers, with linear probing. */
final class KeyIndex {
    /** Each row has two longs for its key's {@link #identity}, and two for the digest of its values. */
    private static final int LONGS_PER_ROW = 4;

    private static final Comparator<UUID> ORDER = Comparator.comparingLong(UUID::getMostSignificantBits)
            .thenComparingLong(identity -> identity.getLeastSignificantBits() + Long.MIN_VALUE);

    private final Digester digester = new Digester();
    private final MappedLongs rows;
    private final MappedLongs slots;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final BitSet repeated = new BitSet();
    private int count;
    private int indexed;

    /** The rows that have the key of an earlier one. */
    private final BitSet laterCopies = new BitSet();

    private int expectedRow;
    private long mask;

    /**
     * Whether the keys have come in ascending order, as in most exports. They then can't repeat, and the hash table
     * may never be needed.
     */
    private boolean ascending = true;

    private UUID last = new UUID(Long.MIN_VALUE, 0);

    KeyIndex(MappedLongs rows, MappedLongs slots) {
        this.rows = rows;
        this.slots = slots;
    }

    void add(byte[] key, @Nullable UUID digest) {
        long at = (long) LONGS_PER_ROW * count++;
        rows.growTo(at + LONGS_PER_ROW);
        UUID identity = identity(key);
        ascending &= ORDER.compare(last, identity) < 0;
        last = identity;
        set(at, identity);
        if (digest != null) {
            set(at + 2, digest);
        }
    }

    /** The number of a row with that key, or -1. */
    int find(byte[] key) {
        UUID hash = identity(key);
        long high = hash.getMostSignificantBits();
        long low = hash.getLeastSignificantBits();
        // Keys are mostly asked for in the rows' order, and the next row is far cheaper to reach than a slot.
        if (expectedRow >= count || !hasKey(expectedRow, high, low)) {
            build();
            expectedRow = count == 0 ? -1 : row(slots.get(slot(high, low)));
        }
        return expectedRow++;
    }

    boolean hasDigest(int row, @Nullable UUID digest) {
        long at = (long) LONGS_PER_ROW * row + 2;
        return digest == null
                ? rows.get(at) == 0 && rows.get(at + 1) == 0
                : rows.get(at) == digest.getMostSignificantBits()
                        && rows.get(at + 1) == digest.getLeastSignificantBits();
    }

    /** The rows whose key another row has too. */
    BitSet repeated() {
        if (!ascending) {
            build();
        }
        return (BitSet) repeated.clone();
    }

    BitSet laterCopies() {
        if (!ascending) {
            build();
        }
        return (BitSet) laterCopies.clone();
    }

    /** Builds the hash table. That waits until it is first needed, when the number of rows is known. */
    private void build() {
        if (indexed == count) {
            return;
        }
        for (long slot = 0; indexed > 0 && slot <= mask; slot++) {
            slots.set(slot, 0);
        }
        mask = LongMath.ceilingPowerOfTwo(count + count / 2 + 1L) - 1;
        slots.growTo(mask + 1);
        for (indexed = 0; indexed < count; indexed++) {
            long high = rows.get((long) LONGS_PER_ROW * indexed);
            long low = rows.get((long) LONGS_PER_ROW * indexed + 1);
            long slot = slot(high, low);
            if (slots.get(slot) == 0) {
                slots.set(slot, (hash(high, low) >>> Integer.SIZE << Integer.SIZE) + indexed + 1);
            } else {
                repeated.set(row(slots.get(slot)));
                repeated.set(indexed);
                laterCopies.set(indexed);
            }
        }
    }

    /**
     * The key's slot, or the empty one where it belongs. A slot holds 32 bits of the hash, and the row's number plus
     * 1.
     */
    private long slot(long high, long low) {
        long hash = hash(high, low);
        for (long slot = hash & mask; ; slot = (slot + 1) & mask) {
            long entry = slots.get(slot);
            if (entry == 0 || ((entry ^ hash) >>> Integer.SIZE == 0 && hasKey(row(entry), high, low))) {
                return slot;
            }
        }
    }

    /**
     * 128 bits that identify a key. A key of up to 15 bytes is itself, with its length in the top byte. A longer key
     * is its digest with the top bit set, which no length has.
     */
    private UUID identity(byte[] key) {
        if (key.length >= 2 * Long.BYTES) {
            UUID digest = digester.of(key);
            return new UUID(digest.getMostSignificantBits() | Long.MIN_VALUE, digest.getLeastSignificantBits());
        }
        long high = 0;
        long low = 0;
        for (byte next : key) {
            high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
            low = (low << Byte.SIZE) | Byte.toUnsignedLong(next);
        }
        return new UUID(high | ((long) key.length << (Long.SIZE - Byte.SIZE)), low);
    }

    /** Uses a random seed, so that no file can be made whose keys crowd into a few slots. */
    private long hash(long high, long low) {
        return mix(mix(high + seed) ^ low);
    }

    private static long mix(long bits) {
        long spread = (bits ^ (bits >>> 32)) * 0x9E3779B97F4A7C15L;
        spread = (spread ^ (spread >>> 29)) * 0xBF58476D1CE4E5B9L;
        return spread ^ (spread >>> 32);
    }

    private boolean hasKey(int row, long high, long low) {
        return rows.get((long) LONGS_PER_ROW * row) == high && rows.get((long) LONGS_PER_ROW * row + 1) == low;
    }

    private static int row(long entry) {
        return (int) entry - 1;
    }

    private void set(long at, UUID digest) {
        rows.set(at, digest.getMostSignificantBits());
        rows.set(at + 1, digest.getLeastSignificantBits());
    }
}
