package dev.varve.cli.output;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of text in aligned columns. */
public final class TextTable {
    /** A wider cell is shown whole, but moves only its own row. */
    private static final int WIDEST_COLUMN = 48;

    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(List<String> header) {
        rows.add(header.stream().map(TextTable::oneLine).toList());
    }

    public void add(List<? extends @Nullable Object> cells) {
        List<String> row = new ArrayList<>();
        cells.forEach(cell -> row.add(cell == null ? "" : oneLine(cell.toString())));
        rows.add(row);
    }

    public void print(Terminal terminal) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], Math.min(WIDEST_COLUMN, length(row.get(column))));
            }
        }
        Terminal.Colour colour = Terminal.Colour.BOLD;
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                line.append(cell).append(" ".repeat(Math.max(0, widths[column] - length(cell)) + 2));
            }
            terminal.print(colour, line.toString().stripTrailing());
            colour = Terminal.Colour.NONE;
        }
    }

    /**
     * A value as a cell. Text that is empty, has blanks at an end, or reads {@code null} is put in quotes, to tell it
     * from a null.
     */
    public static String value(@Nullable String value) {
        if (value == null) {
            return "null";
        }
        boolean plain =
                !value.isEmpty() && !value.equals("null") && value.strip().equals(value);
        return plain ? oneLine(value) : '"' + oneLine(value) + '"';
    }

    public static String oneLine(String text) {
        return Terminal.harmless(text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t"));
    }

    public static String cut(String text, int width) {
        return length(text) <= width ? text : text.substring(0, text.offsetByCodePoints(0, width - 3)) + "...";
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }
}
