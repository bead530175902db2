package dev.varve.files.layout;

import com.google.common.base.CharMatcher;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognizes the line in which a tool or a report says how many rows it has written. */
public final class RowCountLine {
    private static final String NUMBER = "(\\d{1,15}|\\d{1,3}(?:[,. ]\\d{3}){1,4})";
    private static final String ROWS = "(?:row|record)(?:s|\\(s\\))?";

    /**
     * The word for rows as psql and SQL Server translate it. It counts only in brackets, since Riga is also a name.
     */
    private static final String ROWS_IN_ANY_LANGUAGE =
            "(?:row|record|zeile|ligne|fila|linha|rig)(?:s|n|a|he|\\(s\\)|\\(n\\))?";

    /** {@code (3 rows)} from psql, {@code (3 rows affected)} from SQL Server, then Oracle's, Db2's and MySQL's. */
    private static final List<Pattern> OF_TOOLS = patterns(
            "\\(" + NUMBER + " " + ROWS_IN_ANY_LANGUAGE + "(?: [\\p{L}()]+)?\\)",
            NUMBER + " " + ROWS + " (?:selected|in set|returned|affected|fetched|retrieved|exported)"
                    + "(?:[.,].*| [(\\d].*)?");

    /** {@code Row count: 3}, {@code Records: 3}, {@code 3 records} or {@code Grand Totals (3 records)}. */
    private static final List<Pattern> OF_REPORTS = patterns(
            "(?:(?:total|number of) " + ROWS + ":?|" + ROWS + " ?count:?|" + ROWS + ":) ?" + NUMBER,
            "(?:(?:grand )?totals?:? )?\\(?" + NUMBER + " " + ROWS + "\\)?\\.?");

    private RowCountLine() {}

    /** The count, if the line is in a database tool's wording. */
    public static Optional<Long> ofTool(String line) {
        return find(OF_TOOLS, line.strip());
    }

    /** The count, if the row states one. A report's plainer wording counts only where the row leaves columns empty. */
    static Optional<Long> of(FileRow row, FileColumns columns) {
        int filled = row.filledCells();
        boolean oneText = filled == 1 || row.defect() != null || row.label(0).startsWith("(");
        Optional<Long> ofTool = oneText ? ofTool(row.text()) : Optional.empty();
        if (ofTool.isPresent() || filled >= columns.namedCount()) {
            return ofTool;
        }
        // "Row count:,3" is a count, but "3,Records," is the row with the id 3.
        boolean labelThenCount = filled == 2 && Character.isLetter(row.text().charAt(0));
        return filled == 1 || labelThenCount ? find(OF_REPORTS, row.text()) : Optional.empty();
    }

    private static Optional<Long> find(List<Pattern> wordings, String text) {
        return wordings.stream()
                .map(wording -> wording.matcher(text))
                .filter(Matcher::matches)
                .findFirst()
                .map(count -> Long.parseLong(CharMatcher.inRange('0', '9').retainFrom(count.group(1))));
    }

    private static List<Pattern> patterns(String... wordings) {
        return Stream.of(wordings)
                .map(wording -> Pattern.compile(wording, Pattern.CASE_INSENSITIVE))
                .toList();
    }
}
