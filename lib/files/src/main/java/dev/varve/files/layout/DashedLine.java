package dev.varve.files.layout;

import dev.varve.files.content.FileRow;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Recognizes the lines that tools draw below a header, above totals and around a table. */
final class DashedLine {
    private static final Pattern DASHES = Pattern.compile("[+|: ]*+[-=─][-=─┼+|: ]*+");

    /** The shortest stroke that counts, since one or two dashes may be a placeholder in a real row. */
    private static final int LEAST_LENGTH = 3;

    private DashedLine() {}

    /**
     * Whether the row right below the header underlines it. {@code ---,,} doesn't: it is the placeholder with which
     * a list of choices starts. An underline in a single cell is as long as all the names.
     */
    static boolean isUnderline(FileRow row, List<String> names) {
        boolean placeholder = row.defect() == null
                && names.size() > 1
                && row.filledCells() == 1
                && row.text().length() < String.join("", names).length();
        return !placeholder && is(row, names);
    }

    /**
     * Whether the row is one stroke across the table, or has one in every column. Under a name of one or two
     * letters, a stroke may be that short.
     */
    static boolean is(FileRow row, List<String> names) {
        String text = row.text();
        if (!DASHES.matcher(text).matches()) {
            return false;
        }
        boolean across = row.filledCells() == 1 && text.length() >= LEAST_LENGTH;
        return across
                || IntStream.range(0, names.size())
                        .allMatch(column -> row.label(column).length()
                                >= Math.min(LEAST_LENGTH, names.get(column).length()));
    }
}
