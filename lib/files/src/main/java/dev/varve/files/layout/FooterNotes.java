package dev.varve.files.layout;

import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells the notes below a table from rows. A line that has all its cells and a key would load, so it is a note only if
 * its wording says so. Any other line would be a bad row, and is a note if it is wordier than the values above it in the
 * first column: under the ids 1, 2 and 3, {@code Prices without tax} is a note, but {@code two} is a mistyped row.
 */
final class FooterNotes {
    /** A label such as {@code Source:}, a prompt such as {@code SQL>}, or a stock phrase of reports. */
    private static final Pattern NOTE_WORDING =
            Pattern.compile("(?i)[\\p{L}* ]{2,40}[:>](\\s|$)|(generated|exported|printed|downloaded) (by|on|at|from)\\b"
                    + "|copyright (©|\\(c\\)|\\d{4})|©|confidential information\\b|no filters applied$"
                    + "|end of report$|page \\d+ of \\d+$");

    /** A line that is this much longer than every value above it is not the start of a row that was cut off. */
    private static final int FAR_LONGER = 8;

    private static final int WORDS_OF_A_SENTENCE = 3;

    private enum LineKind {
        ROW,
        NOTE,
        /** A single word, which is a note only among other notes. */
        UNCLEAR
    }

    private final FileColumns columns;
    private final TableKey key;
    private final int firstColumn;
    private final boolean holdsNumbers;
    private final boolean holdsNoteWording;
    private final int mostWords;
    private final int mostCharacters;

    FooterNotes(FileColumns columns, TableKey key, List<FileRow> rowsAbove) {
        this.columns = columns;
        this.key = key;
        this.firstColumn = columns.firstNamed();
        List<String> values = rowsAbove.stream()
                .filter(row -> row.defect() == null && row.cell(firstColumn) != null)
                .filter(row -> !TotalsRow.isLabel(row.label(firstColumn)))
                .map(row -> row.label(firstColumn))
                .toList();
        this.holdsNumbers = values.stream().anyMatch(FooterNotes::hasDigits)
                && values.stream().noneMatch(FooterNotes::hasLetters);
        this.holdsNoteWording = values.stream().anyMatch(FooterNotes::hasNoteWording);
        this.mostWords = values.stream().mapToInt(FooterNotes::words).max().orElse(1);
        this.mostCharacters = values.stream().mapToInt(String::length).max().orElse(0);
    }

    /** Whether none of the lines could be a row, not even a bad one. */
    boolean areNotes(List<FileRow> lines) {
        boolean afterCount = false;
        boolean anyNote = false;
        boolean anyUnclear = false;
        for (FileRow line : lines) {
            if (RowCountLine.of(line, columns).isPresent()) {
                afterCount = true;
            } else if (!DashedLine.is(line, columns.names())) {
                switch (judge(line, afterCount)) {
                    case ROW -> {
                        return false;
                    }
                    case NOTE -> anyNote = true;
                    case UNCLEAR -> anyUnclear = true;
                }
            }
        }
        return afterCount || anyNote || !anyUnclear;
    }

    /** Whether a line that could be a row has only a first cell, with more words than any value above it. */
    boolean resemblesNote(FileRow line) {
        return line.defect() == null
                && line.filledCells() == 1
                && columns.namedCount() > 1
                && words(line.label(firstColumn)) > mostWords;
    }

    private LineKind judge(FileRow line, boolean afterCount) {
        String start = line.label(firstColumn);
        if (start.isEmpty()) {
            boolean inTable = IntStream.range(firstColumn, columns.size()).anyMatch(line::filled);
            return inTable ? LineKind.ROW : LineKind.NOTE;
        }
        boolean hasKey = key.isKnown() ? key.mayBeIn(line) : !(holdsNumbers && hasLetters(start));
        return line.defect() == null && hasKey ? judgeWholeLine(line, start, afterCount) : judgeFaultyLine(line, start);
    }

    /**
     * Judges a line that would load. {@code Source: ERP,,} and {@code Source:,ERP,} are notes, but {@code Re:
     * lunch,Ann,} is a row.
     */
    private LineKind judgeWholeLine(FileRow line, String start, boolean afterCount) {
        boolean alone = line.filledCells() == 1;
        boolean fillsEveryColumn = line.filledCells() >= columns.namedCount();
        boolean labelled =
                !fillsEveryColumn && (alone || NOTE_WORDING.matcher(start).matches());
        boolean note = isWordedAsNote(start) ? afterCount || labelled : holdsNumbers && alone && isSentence(start);
        return note ? LineKind.NOTE : LineKind.ROW;
    }

    /** Judges a line that would be a bad row, since it lacks cells or a key. */
    private LineKind judgeFaultyLine(FileRow line, String start) {
        if (isWordedAsNote(start)) {
            return LineKind.NOTE;
        }
        if (holdsNumbers && !hasLetters(start)) {
            return LineKind.ROW;
        }
        if (line.filledCells() > 1) {
            return isSentence(start) && hasSpaceAfterEachDelimiter(line) ? LineKind.NOTE : LineKind.ROW;
        }
        return words(start) > mostWords || start.length() > mostCharacters + FAR_LONGER
                ? LineKind.NOTE
                : LineKind.UNCLEAR;
    }

    /** Tells prose, which has a space after a comma, from a short row such as {@code Bank of New York,Albany}. */
    private boolean hasSpaceAfterEachDelimiter(FileRow line) {
        return IntStream.range(firstColumn + 1, line.span())
                .allMatch(column -> Objects.toString(line.written(column), "").startsWith(" "));
    }

    private boolean isSentence(String start) {
        return hasLetters(start) && words(start) > mostWords && words(start) >= WORDS_OF_A_SENTENCE;
    }

    private boolean isWordedAsNote(String start) {
        return hasNoteWording(start) && !holdsNoteWording;
    }

    private static boolean hasNoteWording(String text) {
        return NOTE_WORDING.matcher(text).lookingAt();
    }

    static boolean hasLetters(String text) {
        return text.codePoints().anyMatch(Character::isLetter);
    }

    private static boolean hasDigits(String text) {
        return text.codePoints().anyMatch(Character::isDigit);
    }

    private static int words(String text) {
        return 1 + (int) text.chars().filter(Character::isWhitespace).count();
    }
}
