package dev.varve.importworker.spool;

import com.google.common.math.LongMath;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds a spool's rows by their keys: a hash table of row numbers, with linear probing. */
final class KeyIndex implements Closeable {
    /** For each row, the digests of its key and of its values. */
    private static final int LONGS_A_ROW = 4;

    private final Digester digester = new Digester();
    private final MappedLongs rows;
    private final MappedLongs slots;
    private final BitSet repeated = new BitSet();
    private int count;
    private int indexed;
    private long mask;

    KeyIndex(FileChannel rows, FileChannel slots) {
        this.rows = new MappedLongs(rows);
        this.slots = new MappedLongs(slots);
    }

    void add(byte[] key, @Nullable UUID digest) throws IOException {
        long at = (long) LONGS_A_ROW * count++;
        rows.growTo(at + LONGS_A_ROW);
        set(at, digester.of(key));
        if (digest != null) {
            set(at + 2, digest);
        }
    }

    /** The number of the first row with that key, or -1. */
    int find(byte[] key) throws IOException {
        build();
        UUID hash = digester.of(key);
        return count == 0 ? -1 : row(slots.get(slot(hash.getMostSignificantBits(), hash.getLeastSignificantBits())));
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
        build();
        return (BitSet) repeated.clone();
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
        for (indexed = 0; indexed < count; indexed++) {
            long high = rows.get((long) LONGS_A_ROW * indexed);
            long slot = slot(high, rows.get((long) LONGS_A_ROW * indexed + 1));
            if (slots.get(slot) == 0) {
                slots.set(slot, (high >>> Integer.SIZE << Integer.SIZE) + indexed + 1);
            } else {
                repeated.set(row(slots.get(slot)));
                repeated.set(indexed);
            }
        }
    }

    /** The key's slot, or the empty one where it belongs. A slot holds 32 bits of the digest, and the row plus 1. */
    private long slot(long high, long low) {
        for (long slot = low & mask; ; slot = (slot + 1) & mask) {
            long entry = slots.get(slot);
            long at = (long) LONGS_A_ROW * row(entry);
            if (entry == 0
                    || ((entry ^ high) >>> Integer.SIZE == 0 && rows.get(at) == high && rows.get(at + 1) == low)) {
                return slot;
            }
        }
    }

    private static int row(long entry) {
        return (int) entry - 1;
    }

    private void set(long at, UUID digest) {
        rows.set(at, digest.getMostSignificantBits());
        rows.set(at + 1, digest.getLeastSignificantBits());
    }
}
