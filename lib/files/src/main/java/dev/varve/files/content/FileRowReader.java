package dev.varve.files.content;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Reads a table's rows of data once, from top to bottom, in batches. */
public final class FileRowReader implements AutoCloseable {
    /** A batch ends early with the row that takes it past this {@link FileRow#weight}. */
    private static final int BATCH_WEIGHT = 4_000_000;

    /** The same for {@link #smallParts}. */
    private static final int PART_WEIGHT = 500_000;

    private final FileColumns columns;
    private final Iterator<FileRow> rows;
    private final Runnable close;

    public FileRowReader(FileColumns columns, Iterator<FileRow> rows, Runnable close) {
        this.columns = columns;
        this.rows = rows;
        this.close = close;
    }

    public FileColumns columns() {
        return columns;
    }

    /** All remaining rows, in parts that are small enough to hold three at a time. */
    public Iterator<List<FileRow>> smallParts(int rowsPerPart) {
        return batches(rows, rowsPerPart, PART_WEIGHT);
    }

    /** The next rows: that many, or fewer if they are large or the last. */
    public List<FileRow> batch(int most) {
        return batch(rows, most);
    }

    /** All remaining rows, one {@link #batch(int)} after the other. */
    public Iterable<List<FileRow>> batches(int most) {
        return batches(rows, most);
    }

    public static List<FileRow> batch(Iterator<FileRow> rows, int most) {
        return take(rows, most, BATCH_WEIGHT);
    }

    public static Iterable<List<FileRow>> batches(Iterator<FileRow> rows, int most) {
        return () -> batches(rows, most, BATCH_WEIGHT);
    }

    private static Iterator<List<FileRow>> batches(Iterator<FileRow> rows, int most, int mostWeight) {
        return Stream.generate(() -> take(rows, most, mostWeight))
                .takeWhile(batch -> !batch.isEmpty())
                .iterator();
    }

    private static List<FileRow> take(Iterator<FileRow> rows, int most, int mostWeight) {
        List<FileRow> batch = new ArrayList<>();
        for (int weight = 0; batch.size() < most && weight < mostWeight && rows.hasNext(); ) {
            FileRow row = rows.next();
            batch.add(row);
            weight += row.weight();
        }
        return batch;
    }

    @Override
    public void close() {
        close.run();
    }
}
