package dev.varve.fold.version;

import dev.varve.fold.observation.RowLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A version as its entity's table holds it, without the clock times of its loads.
 *
 * @param values by the slots of the {@link RowLayout}
 * @param references the parents' surrogate keys, in the order of the relationships
 * @param locator null for a folded row
 */
@SuppressWarnings("ArrayRecordComponent") // compared by sameBesidesEnd, and copies would cost
public record TableRow(
        long surrogateKey,
        long from,
        long to,
        long effective,
        boolean deleted,
        @Nullable String[] values,
        long[] references,
        byte @Nullable [] scd1Hash,
        byte @Nullable [] scd2Hash,
        @Nullable Locator locator) {

    /** The surrogate key of the unknown member. */
    public static final long UNKNOWN = -1;

    /** A reader's own note of where it found a stored row, which the fold only hands on to the table's writer. */
    public interface Locator {}

    public TableRow until(long end) {
        return between(from, end);
    }

    public TableRow between(long start, long end) {
        return new TableRow(
                surrogateKey, start, end, effective, deleted, values, references, scd1Hash, scd2Hash, locator);
    }

    TableRow withValues(@Nullable String[] other, byte @Nullable [] otherScd1Hash, byte @Nullable [] otherScd2Hash) {
        return new TableRow(
                surrogateKey, from, to, effective, deleted, other, references, otherScd1Hash, otherScd2Hash, null);
    }

    public boolean sameBesidesEnd(TableRow other) {
        return from == other.from
                && effective == other.effective
                && deleted == other.deleted
                && Arrays.equals(values, other.values)
                && Arrays.equals(references, other.references)
                && Arrays.equals(scd1Hash, other.scd1Hash)
                && Arrays.equals(scd2Hash, other.scd2Hash);
    }
}
