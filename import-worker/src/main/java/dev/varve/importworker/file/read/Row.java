package dev.varve.importworker.file.read;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a file.
 *
 * @param line where it starts, from 1
 * @param cells null where a cell is empty; there may be more or fewer than the file has columns
 * @param typed the cells that the file itself stores as numbers or dates, which are in a machine's spelling
 * @param defect what is wrong with the row as a whole
 * @param partners for each join, the line of the row that was joined to it, or 0
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record Row(
        long line,
        @Nullable String[] cells,
        BitSet typed,
        @Nullable String defect,
        List<Long> partners) {

    /** Stands for a formula whose result the workbook lacks. Being no valid text, it can't be a cell's value. */
    public static final String UNCOMPUTED = "\0formula";

    private static final BitSet NONE = new BitSet();

    public static Row of(long line, @Nullable String[] cells) {
        return new Row(line, cells, NONE, null, List.of());
    }

    public @Nullable String cell(int column) {
        return column < cells.length ? cells[column] : null;
    }

    Row defective(String why) {
        return new Row(line, cells, typed, why, partners);
    }

    boolean filled(int column) {
        String cell = cell(column);
        return cell != null && !cell.isBlank();
    }

    int filledCells() {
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
}
