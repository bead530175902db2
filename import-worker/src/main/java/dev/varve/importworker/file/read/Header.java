package dev.varve.importworker.file.read;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Multiset;
import dev.varve.core.model.Names;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which of a file's first rows names the columns. The rows above it are titles.
 *
 * @param top the first rows that are not empty; at least one
 * @param matches how many of the wanted names it has
 */
record Header(List<Row> top, int index, int matches) {
    private static final int TOP_ROWS = 100;
    private static final Pattern NUMBER = Pattern.compile("[-+]?[0-9][0-9.,]*");

    static List<Row> top(Iterator<Row> rows) {
        return Table.take(rows, TOP_ROWS);
    }

    /** The first row with the most of the wanted names; without any, the first that is as wide as most rows. */
    static Header find(List<Row> top, List<String> wanted) {
        Set<String> sought = wanted.stream().map(Header::comparable).collect(Collectors.toSet());
        Header best = new Header(top, firstWide(top), 0);
        for (int index = 0; index < top.size() && best.matches() < sought.size(); index++) {
            int matches = (int) names(top.get(index))
                    .map(Header::comparable)
                    .filter(sought::contains)
                    .distinct()
                    .count();
            if (matches > best.matches()) {
                best = new Header(top, index, matches);
            }
        }
        return best;
    }

    /** The value that most rows have; of several, the highest. */
    static int usual(List<Row> rows, ToIntFunction<Row> measure) {
        Multiset<Integer> counts = HashMultiset.create();
        rows.forEach(row -> counts.add(measure.applyAsInt(row)));
        return counts.elementSet().stream()
                .max(Comparator.<Integer>comparingInt(counts::count).thenComparingInt(value -> value))
                .orElse(0);
    }

    Row row() {
        return top.get(index);
    }

    List<Row> below() {
        return top.subList(index + 1, top.size());
    }

    Columns columns(Content content, boolean presumesPoint) {
        for (Row title : top.subList(0, index)) {
            if (looksLikeData(title)) {
                throw content.refusal(
                        title.line(),
                        "this looks like a row of data, but lies above the header in line " + row().line()
                                + ". Move the header to the top.");
            }
        }
        String place = content.name() + (index == 0 ? "" : " (with its header in line " + row().line() + ")");
        return Columns.of(place, names(row()).limit(row().span()).toList(), presumesPoint);
    }

    /** The rows of data. Files that were put end to end repeat their header, which is none. */
    Iterator<Row> data(Columns columns, Iterator<Row> rest) {
        Iterator<Row> rows = Iterators.concat(below().iterator(), rest);
        return columns.size() == 1 ? rows : Iterators.filter(rows, row -> !columns.heads(row));
    }

    /** Two cells may be an export's details, such as a label and a count. */
    private boolean looksLikeData(Row title) {
        return title.filledCells() > 2
                && title.filledCells() == row().filledCells()
                && names(title).anyMatch(cell -> NUMBER.matcher(cell).matches());
    }

    /** One name may be missing, as over the index that pandas writes. */
    private static int firstWide(List<Row> top) {
        int filled = usual(top, Row::filledCells);
        int least = filled > 2 ? filled - 1 : filled;
        int span = usual(top, Row::span);
        return IntStream.range(0, top.size())
                .filter(index ->
                        top.get(index).filledCells() >= least && top.get(index).span() >= span)
                .findFirst()
                .orElse(0);
    }

    private static Stream<String> names(Row row) {
        return Stream.of(row.cells())
                .map(cell -> Objects.requireNonNullElse(cell, "").strip());
    }

    private static String comparable(String name) {
        String database = Names.database(name);
        return database.isEmpty() ? name : database;
    }
}
