package dev.varve.importworker.file.layout;

import dev.varve.importworker.file.content.FileColumns;
import dev.varve.importworker.file.content.FileRow;
import java.util.Iterator;
import java.util.function.Predicate;

/**
 * All that a text file or a sheet has below its header, except empty rows. {@link DataRows} picks the data from it.
 *
 * @param markedAsTotals whether a workbook marks the row, which has been read, as the totals of the rows above
 */
public record RawRows(
        Header header, FileColumns columns, Iterator<FileRow> rows, Predicate<FileRow> markedAsTotals, Runnable onClose)
        implements AutoCloseable {

    @Override
    public void close() {
        onClose.run();
    }
}
