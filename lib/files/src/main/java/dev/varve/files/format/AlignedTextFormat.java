package dev.varve.files.format;

import com.google.common.collect.AbstractIterator;
import dev.varve.files.content.CellMarkers;
import dev.varve.files.content.CellStyle;
import dev.varve.files.content.FileContent;
import dev.varve.files.content.FileLimits;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.layout.Header;
import dev.varve.files.layout.RawRows;
import dev.varve.files.layout.RowCountLine;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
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

    private AlignedTextFormat(FilePass file, Alignment alignment) throws IOException {
        this.content = file.content();
        this.alignment = alignment;
        this.markers = file.markers();
        this.text = new UnsynchronizedBufferedReader(content.text());
    }

    static Optional<FileRowReader> open(FilePass file) {
        return Alignment.of(file.start().get(), file.wanted())
                .flatMap(alignment -> file.dataOf(() -> new AlignedTextFormat(file, alignment).rawRows()));
    }

    private RawRows rawRows() {
        Header header = Header.at(List.of(next()), 0);
        return new RawRows(
                header,
                header.columns(content, CellStyle.PADDED),
                this,
                row -> false,
                () -> IOUtils.closeQuietly(text));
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

    /**
     * The next line, or null at the end. Unlike {@code readLine}, it refuses a line past a cell's limit before
     * holding all of it.
     */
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
