package dev.varve.importworker.file.read;

import com.google.common.collect.Iterators;
import dev.varve.platform.work.Ahead;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A file's rows below its header, read once from top to bottom. */
public final class Table implements AutoCloseable {
    /** A batch ends with the row that takes it past this many characters. */
    private static final int BATCH_WEIGHT = 4_000_000;

    private static final int BATCH_ROWS = 10_000;

    private final Columns columns;
    private final Iterator<List<Row>> batches;
    private final Runnable close;

    public Table(Columns columns, Iterator<Row> rows, Runnable close) {
        this(
                columns,
                close,
                Stream.generate(() -> batch(rows))
                        .takeWhile(batch -> !batch.isEmpty())
                        .iterator());
    }

    private Table(Columns columns, Runnable close, Iterator<List<Row>> batches) {
        this.columns = columns;
        this.batches = batches;
        this.close = close;
    }

    /** Takes this table's place, and reads the next rows while the caller works on the last. */
    public Table readAhead() {
        Ahead<List<Row>> ahead = new Ahead<>(batches);
        return new Table(
                columns,
                () -> {
                    ahead.close();
                    close();
                },
                ahead);
    }

    public Columns columns() {
        return columns;
    }

    /** The next rows, or none at the end. */
    public List<Row> batch() {
        return Iterators.getNext(batches, List.of());
    }

    public static List<Row> batch(Iterator<Row> rows) {
        return take(rows, BATCH_ROWS);
    }

    /** Up to that many rows, and fewer if they are large. */
    static List<Row> take(Iterator<Row> rows, int most) {
        List<Row> taken = new ArrayList<>();
        for (int weight = 0; taken.size() < most && weight < BATCH_WEIGHT && rows.hasNext(); ) {
            Row row = rows.next();
            taken.add(row);
            weight += row.weight();
        }
        return taken;
    }

    @Override
    public void close() {
        close.run();
    }
}
