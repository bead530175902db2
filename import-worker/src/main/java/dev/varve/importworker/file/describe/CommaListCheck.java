package dev.varve.importworker.file.describe;

import dev.varve.files.content.CellStyle;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether the commas in a column of numbers may as well separate the items of lists, as in {@code 2,4}. */
final class CommaListCheck {
    private static final String ITEM = "(?:0|[1-9]\\d*+)";
    private static final Pattern LIST = Pattern.compile("-?" + ITEM + "(?:," + ITEM + ")++");

    /** {@code 1,234,567} is a number, but {@code 101,102,103} may be a list. */
    private static final Pattern THOUSANDS = Pattern.compile("-?\\d{1,2}(?:,\\d{2,3})*,\\d{3}");

    private static final Pattern CENTS = Pattern.compile("-?\\d++,\\d\\d");

    /** Where decimal commas are usual, they are presumed if more than one in this many cells has a comma. */
    private static final int RARE = 10;

    private final boolean decimalCommasUsual;
    private @Nullable String firstList;
    private long cells;
    private long lists;
    private long withCents;

    /** Whether a cell such as {@code 1.234,5} or {@code 2,05} has shown that the commas belong to numbers. */
    private boolean provenNumbers;

    CommaListCheck(CellStyle style) {
        this.decimalCommasUsual = style == CellStyle.DECIMAL_COMMA;
    }

    /** Takes a cell that reads as a number. */
    void add(String cell) {
        cells++;
        if (cell.indexOf(',') < 0) {
            return;
        }
        if (LIST.matcher(cell).matches() && !THOUSANDS.matcher(cell).matches()) {
            firstList = firstList == null ? cell : firstList;
            lists++;
            withCents += CENTS.matcher(cell).matches() ? 1 : 0;
        } else {
            provenNumbers = true;
        }
    }

    /** A cell that may be a list, unless the column as a whole looks like numbers. */
    Optional<String> possibleList() {
        boolean numbers = provenNumbers || withCents == cells || (decimalCommasUsual && RARE * lists > cells);
        return numbers ? Optional.empty() : Optional.ofNullable(firstList);
    }
}
