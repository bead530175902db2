package dev.varve.files.content;

import dev.varve.model.value.BadValue;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One row of a file.
 *
 * @param line the line where it starts, from 1
 * @param cells null where a cell is empty; there may be more or fewer than the file has columns. Null markers
 * and error cells are encoded in them, so read a cell through {@link #cell}, {@link #written} or {@link #error}.
 * @param typed the indexes of the cells that the file stores as numbers or dates, as JSON and workbooks do. They
 * are spelled as {@code 1234.5} or {@code 2026-10-28}, whatever the column's form.
 * @param defect why the row as a whole is bad, such as a missing cell; null if it isn't
 * @param partners for each join, the line of the row that was joined to it, or 0 if there is none
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record FileRow(
        long line,
        @Nullable String[] cells,
        BitSet typed,
        @Nullable String defect,
        List<Long> partners) {

    /** The prefix of a cell that holds no value. Valid text has no NUL, so no value starts with it. */
    private static final String NO_VALUE = "\0no value ";

    private static final String NULL_MARKER = NO_VALUE + 'n';
    private static final String ERROR = NO_VALUE + 'e';
    private static final String UNREADABLE = NO_VALUE + 'u';

    /** The cell of a formula whose result the workbook lacks. */
    public static final String UNCOMPUTED = errorCell("=");

    private static final Pattern LINE_BREAK = Pattern.compile("\r\n|[\r\n]");
    private static final BitSet NONE = new BitSet();

    public static FileRow of(long line, @Nullable String[] cells) {
        return new FileRow(line, cells, NONE, null, List.of());
    }

    /** Encodes a cell such as {@code NULL}. */
    static String nullCell(String written) {
        return NULL_MARKER + written;
    }

    /** Encodes a cell such as {@code #N/A}. */
    static String errorCell(String written) {
        return ERROR + written;
    }

    /** Encodes an error cell that the file doesn't show, with the complaint that {@link #error} gives. */
    public static String unreadableCell(String complaint) {
        return UNREADABLE + complaint;
    }

    /** A cell's value; null if it is empty, a null marker or an error cell. */
    public @Nullable String cell(int column) {
        String cell = encoded(column);
        return cell == null || holdsNoValue(cell) ? null : cell;
    }

    /** A cell as the file shows it, null markers and error cells included. */
    public @Nullable String written(int column) {
        String cell = encoded(column);
        if (cell == null || !holdsNoValue(cell)) {
            return cell;
        }
        return cell.startsWith(UNREADABLE) ? null : cell.substring(ERROR.length());
    }

    /** For an error cell, a complaint that can follow the column's name; null for any other. */
    public @Nullable String error(int column) {
        String cell = encoded(column);
        if (cell == null || !holdsNoValue(cell) || cell.startsWith(NULL_MARKER)) {
            return null;
        }
        if (cell.startsWith(UNREADABLE)) {
            return cell.substring(UNREADABLE.length());
        }
        return cell.equals(UNCOMPUTED)
                ? "has a formula without its result; open the workbook in a spreadsheet program and save it"
                : "has the spreadsheet error " + BadValue.quote(cell.substring(ERROR.length()))
                        + "; mend the cell, or list it in the source's `null_values` if it means no value";
    }

    public FileRow defective(String why) {
        return new FileRow(line, cells, typed, why, partners);
    }

    /** A cell as the file shows it, without white space around it; empty if there is none. */
    public String label(int column) {
        String cell = written(column);
        return cell == null ? "" : cell.strip();
    }

    /** The filled cells as one line of text. */
    public String text() {
        StringBuilder text = new StringBuilder();
        for (int column = 0; column < cells.length; column++) {
            if (filled(column)) {
                text.append(text.isEmpty() ? "" : " ").append(label(column));
            }
        }
        return text.toString();
    }

    /** How many line breaks its cells hold. */
    public long lineBreaks() {
        return Arrays.stream(cells)
                .mapToLong(cell ->
                        cell == null ? 0 : LINE_BREAK.matcher(cell).results().count())
                .sum();
    }

    public boolean filled(int column) {
        String cell = encoded(column);
        return cell != null && !cell.isBlank();
    }

    public int filledCells() {
        int count = 0;
        for (int column = 0; column < cells.length; column++) {
            count += filled(column) ? 1 : 0;
        }
        return count;
    }

    /** The number of cells up to the last that holds something. */
    public int span() {
        int span = cells.length;
        while (span > 0 && !filled(span - 1)) {
            span--;
        }
        return span;
    }

    /** Roughly the memory that it takes. */
    public int weight() {
        int weight = 0;
        for (String cell : cells) {
            weight += cell == null ? 1 : 16 + cell.length();
        }
        return weight;
    }

    /** This runs for every cell, so the cheap tests come first. */
    private static boolean holdsNoValue(String cell) {
        return cell.length() > NO_VALUE.length() && cell.charAt(0) == 0 && cell.startsWith(NO_VALUE);
    }

    private @Nullable String encoded(int column) {
        return column < cells.length ? cells[column] : null;
    }
}
