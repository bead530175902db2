package dev.varve.files.format;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.varve.files.content.FileLimits;
import dev.varve.model.DatabaseNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where the columns of an aligned table lie, as the underline of its header shows.
 *
 * <pre>
 *  psql           mysql            sqlcmd, SQL*Plus, Db2
 *   id | city     | id | city |    id  city
 *  ----+------    +----+------+    --- --------
 *    1 | Oslo     |  1 | Oslo |      1 Oslo
 * </pre>
 *
 * @param headerLine from 1
 * @param template the underline without spaces at its end, and with the bars that rows have where it has crosses
 * @param separator what stands between the columns in the rows, apart from spaces
 */
record Alignment(int headerLine, String template, List<Span> spans, char separator) {
    private static final int TOP_LINES = 100;
    private static final int TAB_WIDTH = 8;
    private static final Pattern UNDERLINE =
            Pattern.compile("(?:[+|] ?)?-++(?:(?: *+[+|,;~\t] *+| ++)-++)*+(?: ?[+|])? *+");
    private static final Pattern STROKE = Pattern.compile("-+");

    /** A column's place in a line, in characters; the end is exclusive. */
    record Span(int start, int end) {}

    /**
     * Empty unless the file starts with such a table. Of several underlines the one with the most columns counts,
     * since a tool may also underline the statement that it echoes.
     */
    static Optional<Alignment> of(String start, List<String> wanted) {
        List<String> lines = start.lines().limit(TOP_LINES).toList();
        return IntStream.range(1, lines.size())
                .filter(index -> UNDERLINE.matcher(lines.get(index)).matches())
                .mapToObj(index -> underlinedBy(lines.get(index), index))
                .filter(alignment ->
                        alignment.spans().size() <= FileLimits.COLUMNS && alignment.describes(lines, wanted))
                .max(Comparator.comparingInt(alignment -> alignment.spans().size()));
    }

    /** The line's cells with their padding, or null if it is not a line of this table. */
    @Nullable
    List<String> split(String line) {
        List<String> cells = splitByPlace(line);
        if (separator == ' ') {
            return cells == null || cells.stream().anyMatch(Alignment::mayHoldNeighbour) ? null : cells;
        }
        return cells == null ? splitBySeparator(line) : cells;
    }

    /**
     * Whether the cell may hold part of the next value. That happens since tools differ in how many places they give
     * a character outside ASCII.
     */
    private static boolean mayHoldNeighbour(String cell) {
        return !CharMatcher.ascii().matchesAllOf(cell) && cell.strip().contains("  ");
    }

    private static Alignment underlinedBy(String underline, int headerLine) {
        List<Span> spans = STROKE.matcher(underline)
                .results()
                .map(stroke -> new Span(stroke.start(), stroke.end()))
                .toList();
        String template = underline.stripTrailing().replace('+', '|');
        int joint = StringUtils.indexOfAnyBut(template, "- ");
        return new Alignment(headerLine, template, spans, joint < 0 ? ' ' : template.charAt(joint));
    }

    /** Whether the separator also starts and ends each row. */
    private boolean boxed() {
        return spans.get(0).start() > 0;
    }

    /**
     * Whether the lines really are an aligned table. This rules out delimited text that is merely underlined, an
     * underlined title, and a row of dashes among the data.
     */
    private boolean describes(List<String> lines, List<String> wanted) {
        List<String> cells = splitByPlace(lines.get(headerLine - 1));
        if (cells == null || cells.stream().allMatch(String::isBlank)) {
            return false;
        }
        List<String> names = cells.stream().map(String::strip).toList();
        List<String> above = lines.subList(0, headerLine - 1);
        List<String> below = lines.subList(headerLine + 1, lines.size());
        boolean padded = boxed() || !names.equals(cells);
        if (separator != ' ') {
            return padded && above.stream().allMatch(line -> split(line) == null);
        }
        if (!padded && spans.size() == 1) {
            return false;
        }
        if (!wanted.isEmpty()) {
            return wanted.stream()
                    .anyMatch(name -> !DatabaseNames.matches(name, names).isEmpty());
        }
        String firstRow =
                below.stream().filter(line -> !line.isBlank()).findFirst().orElse("");
        return spans.size() == 1 ? !StringUtils.containsAny(firstRow, ",;|\t") : split(firstRow) != null;
    }

    /**
     * Splits at the underline's positions, so a value may hold the separator. Null if the line doesn't fit them. It
     * may be short, since some tools leave out the spaces at its end.
     */
    private @Nullable List<String> splitByPlace(String line) {
        int[] characters =
                (separator == '\t' ? line : withoutTabs(line)).codePoints().toArray();
        List<String> cells = new ArrayList<>(spans.size());
        int position = 0;
        for (Span span : spans) {
            if (!holdsSeparators(characters, position, span.start())) {
                return null;
            }
            int start = Math.min(span.start(), characters.length);
            cells.add(new String(characters, start, Math.min(span.end(), characters.length) - start));
            position = span.end();
        }
        int end = template.length();
        boolean endsThere = IntStream.range(end, characters.length).allMatch(place -> characters[place] == ' ');
        return holdsSeparators(characters, position, end) && endsThere ? cells : null;
    }

    private boolean holdsSeparators(int[] characters, int from, int to) {
        for (int place = from; place < to; place++) {
            if ((place < characters.length ? characters[place] : ' ') != template.charAt(place)) {
                return false;
            }
        }
        return true;
    }

    /** Splits a line that is out of step with the underline, as where a Chinese character takes two places. */
    private @Nullable List<String> splitBySeparator(String line) {
        List<String> cells = Splitter.on(separator).splitToList(line);
        if (!boxed()) {
            return cells.size() == spans.size() ? cells : null;
        }
        return cells.size() == spans.size() + 2
                        && cells.get(0).isEmpty()
                        && cells.get(cells.size() - 1).isBlank()
                ? cells.subList(1, cells.size() - 1)
                : null;
    }

    /** Expands tabs, with which SQL*Plus pads. */
    private static String withoutTabs(String line) {
        if (line.indexOf('\t') < 0) {
            return line;
        }
        StringBuilder spaced = new StringBuilder();
        for (int place = 0; place < line.length(); place++) {
            char next = line.charAt(place);
            spaced.append(next == '\t' ? " ".repeat(TAB_WIDTH - spaced.length() % TAB_WIDTH) : String.valueOf(next));
        }
        return spaced.toString();
    }
}
