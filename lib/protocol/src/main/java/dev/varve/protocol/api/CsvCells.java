package dev.varve.protocol.api;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running the users' values in a CSV file as formulas. */
public final class CsvCells {
    /**
     * Where a spreadsheet would start a formula. One that splits at semicolons or tabs does not see the file's quotes, so
     * a cell can also start after those, and after a line break.
     */
    private static final Pattern FORMULA = Pattern.compile("(^|[;\\t\\r\\n])(?=[\\h\"]*+[=+\\-@＝＋－＠])");

    private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-[0-9]+(\\.[0-9]+)?");

    private CsvCells() {}

    /** The text with an apostrophe before each formula. */
    public static String inert(String cell) {
        return NEGATIVE_NUMBER.matcher(cell).matches()
                ? cell
                : FORMULA.matcher(cell).replaceAll("$1'");
    }
}
