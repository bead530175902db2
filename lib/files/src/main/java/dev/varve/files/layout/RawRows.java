package dev.varve.files.layout;

import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import java.util.Iterator;
import java.util.function.Predicate;

/**
 * All rows that a text file or a sheet has below its header, except empty ones. {@link DataRows} picks the data
 * from them.
 *
 * @param markedAsTotals whether the file itself marks a row as totals, as a workbook can. Ask only for rows that
 * have been read.
 */
public record RawRows(
        Header header, FileColumns columns, Iterator<FileRow> rows, Predicate<FileRow> markedAsTotals, Runnable onClose)
        implements AutoCloseable {

    @Override
    public void close() {
        onClose.run();
    }
}
