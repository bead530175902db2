package dev.varve.mirrorworker.graph;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.varve.mirrorworker.row.Row;
import dev.varve.mirrorworker.row.SpooledRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Divides rows into batches that each hold all rows of their business keys, unless one key alone has too many. */
final class WholeKeyBatches extends AbstractIterator<List<Row>> {
    /** Each has the rows of one key, or as many of them as a batch takes. */
    private final PeekingIterator<List<Row>> pieces;

    private final int mostRows;
    private final int bytes;

    private WholeKeyBatches(Iterable<List<Row>> pieces, int mostRows, int bytes) {
        this.pieces = Iterators.peekingIterator(pieces.iterator());
        this.mostRows = mostRows;
        this.bytes = bytes;
    }

    /** The limits are those of {@link SpooledRows#batches}. The keys come in no particular order. */
    static Iterable<List<Row>> of(SpooledRows rows, Function<Row, String> key, int mostRows, int bytes) {
        Iterable<List<Row>> pieces = Iterables.concat(
                Iterables.transform(rows.groupedBy(key), group -> SpooledRows.batches(group, mostRows, bytes)));
        return () -> new WholeKeyBatches(pieces, mostRows, bytes);
    }

    @Override
    protected @Nullable List<Row> computeNext() {
        if (!pieces.hasNext()) {
            return endOfData();
        }
        List<Row> batch = new ArrayList<>(pieces.next());
        long size = size(batch);
        while (pieces.hasNext()) {
            List<Row> next = Objects.requireNonNull(pieces.peek());
            size += size(next);
            if (batch.size() + next.size() > mostRows || size > bytes) {
                break;
            }
            batch.addAll(pieces.next());
        }
        return batch;
    }

    private static long size(List<Row> rows) {
        return rows.stream().mapToLong(row -> row.bytes().length).sum();
    }
}
