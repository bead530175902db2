package dev.varve.files.content;

import dev.varve.model.value.BadValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes a long number whose last digits a spreadsheet has dropped, such as {@code 4.00638E+12}. As a key,
 * it could stand for many rows.
 */
public final class RoundedNumber {
    /** A number with an exponent. It needs a decimal mark or a plus, so codes such as {@code 12E3} don't match. */
    private static final Pattern SCIENTIFIC = Pattern.compile("-?\\d(?:[.,](\\d++)[eE]\\+?|[eE]\\+)(\\d{1,3})");

    /** Excel's way to write an exponent. Programs that write {@code 1e+05} or {@code 1.2E+3} drop only zeros. */
    private static final Pattern SPREADSHEET_EXPONENT = Pattern.compile("E\\+\\d\\d");

    /** From 12 digits on, spreadsheets show a number with an exponent unasked. */
    private static final int LEAST_LONG_EXPONENT = 11;

    private static final int WORKBOOK_DIGITS = 15;

    private RoundedNumber() {}

    /**
     * A complaint that names the column, the value and the remedy if the cell is a rounded number; else null.
     *
     * @param asText whether the key is compared as text, so that even an exponent that loses no digit changes it
     */
    public static @Nullable String complaint(FileRow row, int index, FileColumns.Column column, boolean asText) {
        String cell = row.cell(index);
        if (cell == null) {
            return null;
        }
        boolean storedAsNumber =
                column.style() == CellStyle.SPREADSHEET && row.typed().get(index);
        if (storedAsNumber ? !pastWorkbookDigits(cell) : !shortened(cell, asText)) {
            return null;
        }
        return "column " + column.name() + ": the key " + BadValue.quote(cell)
                + (storedAsNumber
                        ? " is stored as a number, of which a spreadsheet keeps only 15 digits"
                        : " is a number that a spreadsheet has rounded")
                + "; export it again, and keep the column as text in the spreadsheet";
    }

    private static boolean pastWorkbookDigits(String cell) {
        String digits = cell.startsWith("-") ? cell.substring(1) : cell;
        return digits.length() > WORKBOOK_DIGITS && StringUtils.isNumeric(digits);
    }

    private static boolean shortened(String cell, boolean asText) {
        if (cell.indexOf('E') < 0 && cell.indexOf('e') < 0) {
            return false;
        }
        Matcher number = SCIENTIFIC.matcher(cell.strip());
        if (!number.matches()) {
            return false;
        }
        int exponent = Integer.parseInt(number.group(2));
        boolean lacksDigits = exponent > StringUtils.length(number.group(1));
        return (lacksDigits || asText)
                && (exponent >= LEAST_LONG_EXPONENT
                        || SPREADSHEET_EXPONENT.matcher(cell).find());
    }
}
