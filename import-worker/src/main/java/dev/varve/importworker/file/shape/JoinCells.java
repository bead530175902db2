package dev.varve.importworker.file.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.importworker.file.content.FileColumns;
import dev.varve.importworker.file.content.FileRow;
import dev.varve.importworker.file.content.RoundedNumber;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The rules for the cells that a join of files compares. */
final class JoinCells {
    private JoinCells() {}

    /** Cells are compared as text, but pandas writes 10 as 10.0 in a column that has an empty cell. */
    static byte @Nullable [] comparable(@Nullable String cell) {
        if (cell == null) {
            return null;
        }
        boolean whole = cell.endsWith(".0") && StringUtils.isNumeric(cell.substring(0, cell.length() - 2));
        return (whole ? cell.substring(0, cell.length() - 2) : cell).getBytes(UTF_8);
    }

    /** Why the cell can't be compared, or null. An error cell or a rounded number would find no partner, or a wrong one. */
    static @Nullable String complaint(FileRow row, int index, FileColumns.Column column) {
        String error = row.error(index);
        return error == null ? RoundedNumber.inKey(row, index, column, false) : "column " + column.name() + " " + error;
    }
}
