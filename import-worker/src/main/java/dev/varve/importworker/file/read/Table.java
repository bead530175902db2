package dev.varve.importworker.file.read;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A file's rows below its header, read once from top to bottom. */
public final class Table implements AutoCloseable {
    /** A batch ends with the row that takes it past this many characters. */
    private static final int BATCH_WEIGHT = 4_000_000;

    private static final int BATCH_ROWS = 10_000;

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
