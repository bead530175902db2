package dev.varve.importworker.file.format;

import com.google.common.collect.AbstractIterator;
import dev.varve.importworker.file.content.CellMarkers;
import dev.varve.importworker.file.content.FileColumns;
import dev.varve.importworker.file.content.FileContent;
import dev.varve.importworker.file.content.FileLimits;
import dev.varve.importworker.file.content.FileRow;
import dev.varve.importworker.file.layout.Header;
import dev.varve.importworker.file.layout.RawRows;
import dev.varve.importworker.file.layout.RowCountLine;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.UnsynchronizedBufferedReader;
import org.jspecify.annotations.Nullable;

/** Reads a table that a database tool has padded with spaces, so that its columns line up. It has no quotes. */
final class AlignedTextFormat extends AbstractIterator<FileRow> {
    private final FileContent content;
    private final Alignment alignment;
    private final CellMarkers markers;
    private final Reader text;
    private long lineNumber;
    private boolean afterCarriageReturn;

    private AlignedTextFormat(FileContent content, Alignment alignment, CellMarkers markers) throws IOException {
        this.content = content;
        this.alignment = alignment;
        this.markers = markers;
        this.text = new UnsynchronizedBufferedReader(content.text());
    }

    static RawRows open(FileContent content, Alignment alignment, CellMarkers markers) throws IOException {
        AlignedTextFormat rows = new AlignedTextFormat(content, alignment, markers);
        Header header = Header.at(List.of(rows.next()), 0);
        FileColumns columns = header.columns(content, FileColumns.Format.ALIGNED);
        return new RawRows(header, columns, rows, row -> false, () -> IOUtils.closeQuietly(rows.text));
    }

    @Override
    protected @Nullable FileRow computeNext() {
        try {
            for (String line = nextLine(); line != null; line = nextLine()) {
                FileRow row = lineNumber < alignment.headerLine() || line.isBlank() ? null : row(line);
                if (row != null && row.span() > 0) {
                    return row;
                }
            }
            return endOfData();
        } catch (IOException e) {
            throw content.refusal(e);
        }
    }

    private FileRow row(String line) {
        List<String> values = RowCountLine.ofTool(line).isPresent() ? null : alignment.split(line);
        if (values == null) {
            return FileRow.of(lineNumber, new String[] {line.strip()})
                    .defective("the line doesn't fit the columns that the underline marks; export the table as CSV");
        }
        @Nullable String[] cells = new String[values.size()];
        for (int column = 0; column < cells.length; column++) {
            String value = values.get(column).strip();
            cells[column] = value.isEmpty() ? null : markers.unquoted(value);
        }
        return FileRow.of(lineNumber, cells);
    }

    /** Unlike a reader's own {@code readLine}, it stops at the limit of a cell. */
    private @Nullable String nextLine() throws IOException {
        StringBuilder line = new StringBuilder();
        int next = text.read();
        if (afterCarriageReturn && next == '\n') {
            next = text.read();
        }
        lineNumber++;
        for (; next >= 0 && next != '\n' && next != '\r'; next = text.read()) {
            if (line.append((char) next).length() > FileLimits.CELL) {
                throw content.refusal(lineNumber, FileLimits.PAST_CELL + ".");
            }
        }
        afterCarriageReturn = next == '\r';
        return next < 0 && line.isEmpty() ? null : line.toString();
    }
}
