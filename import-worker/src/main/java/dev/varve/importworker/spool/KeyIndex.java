package dev.varve.importworker.spool;

import com.google.common.math.LongMath;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import java.util.Comparator;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Finds a spool's rows by their keys: a hash table of row numbers, with linear probing. */
final class KeyIndex implements Closeable {
    /** For each row, 128 bits that stand for its key, and the digest of its values. */
    private static final int LONGS_A_ROW = 4;

    private static final Comparator<UUID> ORDER = Comparator.comparingLong(UUID::getMostSignificantBits)
            .thenComparingLong(identity -> identity.getLeastSignificantBits() + Long.MIN_VALUE);

    private final Digester digester = new Digester();
    private final MappedLongs rows;
    private final MappedLongs slots;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final BitSet repeated = new BitSet();
    private int count;
    private int indexed;

    /** How many rows have the key of an earlier one. */
    private int laterCopies;

    private int next;
    private long mask;

    /** Most exports are sorted by a number. Their keys can't repeat, and may never need the table. */
    private boolean ascending = true;

    private UUID last = new UUID(Long.MIN_VALUE, 0);

    KeyIndex(FileChannel rows, FileChannel slots) {
        this.rows = new MappedLongs(rows);
        this.slots = new MappedLongs(slots);
    }

    void add(byte[] key, @Nullable UUID digest) throws IOException {
        long at = (long) LONGS_A_ROW * count++;
        rows.growTo(at + LONGS_A_ROW);
        UUID identity = identity(key);
        ascending &= ORDER.compare(last, identity) < 0;
        last = identity;
        set(at, identity);
        if (digest != null) {
            set(at + 2, digest);
        }
    }

    /** The number of a row with that key, or -1. */
    int find(byte[] key) throws IOException {
        UUID hash = identity(key);
        long high = hash.getMostSignificantBits();
        long low = hash.getLeastSignificantBits();
        // Keys are mostly asked for in the order of the rows, and the next row is far cheaper to reach than a slot.
        if (next >= count || !hasKey(next, high, low)) {
            build();
            next = count == 0 ? -1 : row(slots.get(slot(high, low)));
        }
        return next++;
    }

    boolean hasDigest(int row, @Nullable UUID digest) {
        long at = (long) LONGS_A_ROW * row + 2;
        return digest == null
                ? rows.get(at) == 0 && rows.get(at + 1) == 0
                : rows.get(at) == digest.getMostSignificantBits()
                        && rows.get(at + 1) == digest.getLeastSignificantBits();
    }

    /** The rows whose key another row has too. */
    BitSet repeated() throws IOException {
        if (!ascending) {
            build();
        }
        return (BitSet) repeated.clone();
    }

    int distinctKeys() throws IOException {
        if (!ascending) {
            build();
        }
        return count - laterCopies;
    }

    @Override
    public void close() throws IOException {
        try (rows) {
            slots.close();
        }
    }

    /** At the first question, when the table's size is known. */
    private void build() throws IOException {
        if (indexed == count) {
            return;
        }
        for (long slot = 0; indexed > 0 && slot <= mask; slot++) {
            slots.set(slot, 0);
        }
        mask = LongMath.ceilingPowerOfTwo(count + count / 2 + 1L) - 1;
        slots.growTo(mask + 1);
        laterCopies = 0;
        for (indexed = 0; indexed < count; indexed++) {
            long high = rows.get((long) LONGS_A_ROW * indexed);
            long low = rows.get((long) LONGS_A_ROW * indexed + 1);
            long slot = slot(high, low);
            if (slots.get(slot) == 0) {
                slots.set(slot, (hash(high, low) >>> Integer.SIZE << Integer.SIZE) + indexed + 1);
            } else {
                repeated.set(row(slots.get(slot)));
                repeated.set(indexed);
                laterCopies++;
            }
        }
    }

    /** The key's slot, or the empty one where it belongs. A slot holds 32 bits of the hash, and the row plus 1. */
    private long slot(long high, long low) {
        long hash = hash(high, low);
        for (long slot = hash & mask; ; slot = (slot + 1) & mask) {
            long entry = slots.get(slot);
            if (entry == 0 || ((entry ^ hash) >>> Integer.SIZE == 0 && hasKey(row(entry), high, low))) {
                return slot;
            }
        }
    }

    /** A short key stands for itself, after its length. A longer one has a digest, marked by a length that none has. */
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

    /** With a seed of its own, so that no file's keys can crowd into a few slots. */
    private long hash(long high, long low) {
        return mix(mix(high + seed) ^ low);
    }

    private static long mix(long bits) {
        long spread = (bits ^ (bits >>> 32)) * 0x9E3779B97F4A7C15L;
        spread = (spread ^ (spread >>> 29)) * 0xBF58476D1CE4E5B9L;
        return spread ^ (spread >>> 32);
    }

    private boolean hasKey(int row, long high, long low) {
        return rows.get((long) LONGS_A_ROW * row) == high && rows.get((long) LONGS_A_ROW * row + 1) == low;
    }

    private static int row(long entry) {
        return (int) entry - 1;
    }

    private void set(long at, UUID digest) {
        rows.set(at, digest.getMostSignificantBits());
        rows.set(at + 1, digest.getLeastSignificantBits());
    }
}
