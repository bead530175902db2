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

    /** Three parts of what is read ahead are in memory at a time. */
    private static final int AHEAD_WEIGHT = 500_000;

    private final Columns columns;
    private final Iterator<Row> rows;
    private final Runnable close;

    public Table(Columns columns, Iterator<Row> rows, Runnable close) {
        this.columns = columns;
        this.rows = rows;
        this.close = close;
    }

    public Columns columns() {
        return columns;
    }

    /** The same rows, read on another thread while those before them are used. It takes this table's place. */
    public Table ahead() {
        Ahead<List<Row>> parts = new Ahead<>(Stream.generate(() -> take(rows, BATCH_ROWS, AHEAD_WEIGHT))
                .takeWhile(part -> !part.isEmpty())
                .iterator());
        return new Table(columns, Iterators.concat(Iterators.transform(parts, List::iterator)), () -> {
            parts.close();
            close();
        });
    }

    /** The next rows, or none at the end. */
    public List<Row> batch() {
        return batch(rows);
    }

    /** The same, but no more than that many. */
    public List<Row> batch(int most) {
        return take(rows, most);
    }

    public static List<Row> batch(Iterator<Row> rows) {
        return take(rows, BATCH_ROWS);
    }

    /** Up to that many rows, and fewer if they are large. */
    static List<Row> take(Iterator<Row> rows, int most) {
        return take(rows, most, BATCH_WEIGHT);
    }

    private static List<Row> take(Iterator<Row> rows, int most, int mostWeight) {
        List<Row> taken = new ArrayList<>();
        for (int weight = 0; taken.size() < most && weight < mostWeight && rows.hasNext(); ) {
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
