package dev.varve.files.format;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.varve.files.content.CellMarkers;
import dev.varve.files.content.FileContent;
import dev.varve.files.content.FileLimits;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.layout.Header;
import dev.varve.files.layout.RawRows;
import dev.varve.model.value.BadValue;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** Reads CSV, and text with any other delimiter. */
final class DelimitedTextFormat extends AbstractIterator<FileRow> {
    /** The parser's buffer for one cell, which must hold the longest with all its quotes doubled. */
    private static final int CELL_BUFFER = 3 * FileLimits.CELL;

    /** More than the parser ever reads beyond the cell that it is at. */
    private static final int READ_AHEAD = 64 << 10;

    private final FileContent content;
    private final CsvDialect dialect;
    private final CellMarkers markers;
    private final RowCollector cells = new RowCollector();
    private final CsvReader<FileRow> reader;
    private final Iterator<FileRow> rows;

    /** How many characters the parser has read since it last finished a cell. */
    private long readSinceCell;

    private DelimitedTextFormat(FilePass file, CsvDialect dialect) throws IOException {
        this.markers = file.markers();
        this.content = file.content();
        this.dialect = dialect;
        Reader counted = new ProxyReader(content.text()) {
            @Override
            protected void afterRead(int count) {
                readSinceCell += Math.max(0, count);
            }
        };
        this.reader = dialect.reader()
                .allowUnclosedQuote(false)
                .maxBufferSize(CELL_BUFFER)
                .build(cells, counted);
        reader.skipLines(dialect.announced() ? 1 : 0);
        this.rows = reader.iterator();
    }

    /** Takes any text. */
    static Optional<FileRowReader> open(FilePass file) {
        CsvDialect dialect = CsvDialect.of(file.start().get(), file.settings().delimiter(), file.wanted());
        return file.dataOf(() -> new DelimitedTextFormat(file, dialect).rawRows(file.wanted()));
    }

    private RawRows rawRows(List<String> wanted) {
        List<FileRow> top = Header.top(this);
        if (top.isEmpty()) {
            throw content.refusal("is empty: it has not even a header.");
        }
        Header header = Header.find(top, wanted);
        int width = width(header);
        return new RawRows(
                header,
                header.columns(content, dialect.style()),
                Iterators.transform(header.below(this), row -> withWidthChecked(row, header.row(), width)),
                row -> false,
                () -> IOUtils.closeQuietly(reader));
    }

    @Override
    protected @Nullable FileRow computeNext() {
        try {
            return rows.hasNext() ? rows.next() : endOfData();
        } catch (UncheckedIOException e) {
            throw content.refusal(Objects.requireNonNull(e.getCause()));
        } catch (CsvParseException e) {
            if (e.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            if (e.getCause() instanceof Error cause) {
                throw cause;
            }
            // The parser throws the same type for a full buffer as for a misplaced quote.
            throw content.refusal(
                    cells.line(),
                    readSinceCell > CELL_BUFFER - READ_AHEAD
                            ? FileLimits.PAST_CELL + ". Is a closing quote missing?"
                            : "a quote opens a cell but none closes it, or text follows the closing quote. Put the"
                                    + " whole cell in quotes, and write a quote within it as two.");
        }
    }

    /** How many cells a row has: the header's, unless only the header or only the rows end with delimiters. */
    private static int width(Header header) {
        List<FileRow> rows = header.below();
        int named = header.row().span();
        int usual = Header.usual(rows, row -> row.cells().length);
        long fitting = rows.stream()
                .filter(row -> row.cells().length == usual && row.span() <= named)
                .count();
        // One row that is longer than its header may as well have a stray delimiter in a cell.
        int least = usual > header.row().cells().length ? 2 : 1;
        return usual >= named && fitting >= least && 2 * fitting > rows.size()
                ? usual
                : header.row().cells().length;
    }

    /** The row, with a defect if it has more or fewer cells than it should. */
    private static FileRow withWidthChecked(FileRow row, FileRow header, int width) {
        int count = row.cells().length;
        int named = header.cells().length;
        if (count == width && (count <= named || row.span() <= named)) {
            return row;
        }
        int expected = count == width || count != named ? named : width;
        List<String> shown = IntStream.range(0, count)
                .mapToObj(column -> Objects.requireNonNullElse(row.written(column), ""))
                .toList();
        return row.defective("the row has " + count + (count == 1 ? " cell" : " cells") + " instead of " + expected
                + ": " + BadValue.quote(String.join(" | ", shown)));
    }

    /** Collects a record's cells within the limits, and drops empty records. */
    private final class RowCollector extends AbstractBaseCsvCallbackHandler<FileRow> {
        private @Nullable String[] cells = new String[16];
        private int count;
        private int length;

        long line() {
            return getStartingLineNumber();
        }

        @Override
        protected void handleBegin(long line) {
            count = 0;
            length = 0;
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int size, boolean quoted) {
            readSinceCell = 0;
            length += size;
            content.checkLengths(line(), size, length);
            if (index >= FileLimits.COLUMNS) {
                throw content.refusal(line(), FileLimits.PAST_COLUMNS + ".");
            }
            if (index == cells.length) {
                cells = Arrays.copyOf(cells, 2 * index);
            }
            int space = dialect.spaced() && index > 0 && !quoted && size > 0 && buffer[offset] == ' ' ? 1 : 0;
            String text = size == space ? null : new String(buffer, offset + space, size - space);
            cells[count++] = text == null || quoted ? text : markers.unquoted(text);
        }

        @Override
        protected @Nullable FileRow buildRecord() {
            FileRow row = FileRow.of(line(), Arrays.copyOf(cells, count));
            return row.span() == 0 ? null : row;
        }
    }
}
