package dev.varve.files.layout;

import dev.varve.files.content.FileRow;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds a header by the shape of a file's first rows. Usually it is the first row that is as wide as most. Where no one
 * row names all the columns, the rows above the data are read downwards, so this has the columns {@code Region},
 * {@code Sales Q1} and {@code Sales Q2}:
 *
 * <pre>
 * Region | Sales |
 *        | Q1    | Q2
 * North  | 10    | 12
 * </pre>
 */
final class HeaderGuess {
    private static final int MOST_ROWS = 4;

    /** A number or a date. A year alone is none, since years often name columns. */
    private static final Pattern FIGURE = Pattern.compile("(?!(19|20)\\d\\d$)[-+(]?\\p{Sc}?\\d[-\\d.,:/ T]*+[%)]?");

    private final List<FileRow> top;

    /** The first row that is as wide as most. */
    private final int wide;

    /** The columns in which a row below the wide one has a value. */
    private final List<Integer> usedColumns;

    private final int firstColumn;

    /** The columns in which most of those values are numbers or dates. */
    private final List<Integer> figureColumns;

    HeaderGuess(List<FileRow> top) {
        this.top = top;
        this.wide = firstWide(top);
        List<FileRow> body = top.subList(Math.min(wide + 1, top.size() - 1), top.size());
        int width = body.stream().mapToInt(FileRow::span).max().orElse(0);
        this.usedColumns = IntStream.range(0, width)
                .filter(column -> body.stream().anyMatch(row -> row.filled(column)))
                .boxed()
                .toList();
        this.firstColumn = usedColumns.get(0);
        this.figureColumns = usedColumns.stream()
                .filter(column ->
                        2 * body.stream().filter(row -> isFigure(row, column)).count()
                                >= body.stream()
                                        .filter(row -> row.filled(column))
                                        .count())
                .toList();
    }

    Header header() {
        for (int index = Math.max(1, wide); index <= wide + 1 && index < top.size(); index++) {
            if (DashedLine.is(top.get(index), Header.names(top.get(index - 1)).toList())) {
                return Header.at(top, index - 1);
            }
        }
        Header single = Header.at(top, wide);
        int data = IntStream.range(wide, Math.min(wide + MOST_ROWS + 1, top.size()))
                .filter(index -> isData(index) || (index == wide && namedAbove()))
                .findFirst()
                .orElse(wide + 1);
        if (data == 0) {
            return single;
        }
        int first = firstOfHeader(Math.min(wide, data - 1));
        for (int index = wide; index < data; index++) {
            if (namesAll(top.get(index), first == index)) {
                return Header.at(top, index);
            }
        }
        int last = data - 1;
        while (last > first && continuesFirstColumn(first, last)) {
            last--;
        }
        boolean firstUnnamed = !readDownwards(top.subList(first, last + 1)).filled(firstColumn);
        if (firstUnnamed && last > first && first > 0 && adjoinsNext(first - 1)) {
            first--; // what looked like a title names the first column
        }
        FileRow names = readDownwards(top.subList(first, last + 1));
        boolean better = data == wide
                ? 2 * distinctNames(names) > usedColumns.size() && names.filled(usedColumns.get(usedColumns.size() - 1))
                : distinctNames(names) > distinctNames(single.row());
        return better ? new Header(top, first, last, names, 0) : single;
    }

    /** The first row that is as wide as most. It may lack one cell, since pandas writes no name over its index. */
    private static int firstWide(List<FileRow> top) {
        int filled = Header.usual(top, FileRow::filledCells);
        int least = filled > 2 ? filled - 1 : filled;
        int span = Header.usual(top, FileRow::span);
        return IntStream.range(0, top.size())
                .filter(index ->
                        top.get(index).filledCells() >= least && top.get(index).span() >= span)
                .findFirst()
                .orElse(0);
    }

    /** Whether a row has a figure where the rows below have figures or, in a table of words, a word that recurs. */
    private boolean isData(int index) {
        FileRow row = top.get(index);
        if (!figureColumns.isEmpty()) {
            return figureColumns.stream().anyMatch(column -> isFigure(row, column));
        }
        List<FileRow> below = top.subList(index + 1, top.size());
        return usedColumns.stream()
                .anyMatch(column -> row.filled(column)
                        && below.stream()
                                .anyMatch(other -> other.label(column).equals(row.label(column))
                                        && !other.text().equals(row.text())));
    }

    /** Whether several rows above the wide one together have a name over every column, so that it is not needed. */
    private boolean namedAbove() {
        List<FileRow> above = wide == 0 ? List.of() : top.subList(firstOfHeader(wide), wide);
        return above.size() > 1
                && usedColumns.stream().allMatch(column -> above.stream().anyMatch(row -> row.filled(column)));
    }

    /**
     * The header's first row, found by going up from one of its rows until an empty line. A row with only its first
     * cell filled is not taken, since it may be a title.
     */
    private int firstOfHeader(int known) {
        int first = known;
        for (int index = known - 1; index >= 0 && known - index < MOST_ROWS && adjoinsNext(index); index--) {
            FileRow row = top.get(index);
            if (row.filledCells() > 1 || row.span() > firstColumn + 1) {
                first = index;
            }
        }
        return first;
    }

    /** Whether no empty line follows the row. Line breaks within its cells take lines of a text file too. */
    private boolean adjoinsNext(int index) {
        FileRow row = top.get(index);
        return top.get(index + 1).line() <= row.line() + 1 + row.lineBreaks();
    }

    /** Whether the row gives each column a name of its own. The first may lack one if no row above could give it. */
    private boolean namesAll(FileRow row, boolean uppermost) {
        boolean unnamedIndex = uppermost && !row.filled(firstColumn);
        return distinctNames(row) == usedColumns.size() - (unnamedIndex ? 1 : 0);
    }

    /**
     * Whether the last row could be data: it has a value under the first column's name, and tells no columns apart
     * that the rows above it don't.
     */
    private boolean continuesFirstColumn(int first, int last) {
        FileRow above = readDownwards(top.subList(first, last));
        return above.filled(firstColumn)
                && top.get(last).filled(firstColumn)
                && distinctNames(readDownwards(top.subList(first, last + 1))) <= distinctNames(above);
    }

    private long distinctNames(FileRow row) {
        return usedColumns.stream()
                .filter(row::filled)
                .map(row::label)
                .distinct()
                .count();
    }

    /**
     * Joins each column's names from top to bottom. Of merged cells only the first has the name, so a name also
     * holds for the empty cells to its right.
     */
    private static FileRow readDownwards(List<FileRow> rows) {
        int width = rows.stream().mapToInt(row -> row.cells().length).max().orElse(0);
        String[] names = new String[width];
        Arrays.fill(names, "");
        boolean[] startsGroup = new boolean[width];
        for (int level = 0; level < rows.size(); level++) {
            FileRow row = rows.get(level);
            List<FileRow> lower = rows.subList(level + 1, rows.size());
            String group = "";
            for (int column = 0; column < width; column++) {
                int place = column;
                boolean namedBelow = lower.stream().anyMatch(other -> other.filled(place));
                boolean merged = !row.filled(column) && !startsGroup[column] && namedBelow;
                String name = merged ? group : row.label(column);
                group = namedBelow || !names[column].isEmpty() ? name : "";
                names[column] = (names[column] + " " + name).strip();
                startsGroup[column] |= row.filled(column);
            }
        }
        return FileRow.of(rows.get(0).line(), names);
    }

    private static boolean isFigure(FileRow row, int column) {
        return FIGURE.matcher(row.label(column)).matches();
    }
}
