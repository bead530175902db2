package dev.varve.importworker.file.content;

import com.google.common.collect.Iterators;
import dev.varve.platform.concurrent.ReadAhead;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A file's rows below its header, read once from top to bottom. */
public final class FileRowReader implements AutoCloseable {
    /** A batch ends with the row that takes it past this many characters. */
    private static final int BATCH_WEIGHT = 4_000_000;

    private static final int BATCH_ROWS = 10_000;

    /** Three parts of what is read ahead are in memory at a time. */
    private static final int AHEAD_WEIGHT = 500_000;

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

    /** The same rows, read on another thread while those before them are used. It takes this table's place. */
    public FileRowReader ahead() {
        ReadAhead<List<FileRow>> parts = new ReadAhead<>(Stream.generate(() -> take(rows, BATCH_ROWS, AHEAD_WEIGHT))
                .takeWhile(part -> !part.isEmpty())
                .iterator());
        return new FileRowReader(columns, Iterators.concat(Iterators.transform(parts, List::iterator)), () -> {
            parts.close();
            close();
        });
    }

    /** The next rows, or none at the end. */
    public List<FileRow> batch() {
        return batch(rows);
    }

    /** The same, but no more than that many. */
    public List<FileRow> batch(int most) {
        return take(rows, most);
    }

    public static List<FileRow> batch(Iterator<FileRow> rows) {
        return take(rows, BATCH_ROWS);
    }

    /** Up to that many rows, and fewer if they are large. */
    public static List<FileRow> take(Iterator<FileRow> rows, int most) {
        return take(rows, most, BATCH_WEIGHT);
    }

    private static List<FileRow> take(Iterator<FileRow> rows, int most, int mostWeight) {
        List<FileRow> taken = new ArrayList<>();
        for (int weight = 0; taken.size() < most && weight < mostWeight && rows.hasNext(); ) {
            FileRow row = rows.next();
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
