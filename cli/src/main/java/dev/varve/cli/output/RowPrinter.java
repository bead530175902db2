package dev.varve.cli.output;

import com.google.common.base.CharMatcher;
import dev.varve.protocol.api.CsvCells;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints rows as they arrive, as CSV or as a JSON list. It prints only whole rows, and holds few. */
public final class RowPrinter {
    private static final int CHARACTERS_AT_A_TIME = 1 << 16;
    private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf(",\"\r\n;\t");

    private final Terminal terminal;
    private final boolean json;
    private final List<Map<String, @Nullable String>> waiting = new ArrayList<>();
    private long waitingCharacters;
    private long count;

    public RowPrinter(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.json = json;
    }

    public void begin(List<String> columns) {
        if (!json) {
            terminal.data(line(columns));
        }
    }

    /** The values must be in the order of the columns. */
    public void add(Map<String, @Nullable String> row) {
        waiting.add(row);
        count++;
        row.forEach((name, value) -> waitingCharacters += name.length() + (value == null ? 0 : value.length()));
        if (waitingCharacters >= CHARACTERS_AT_A_TIME) {
            flush();
        }
    }

    public void end() {
        flush();
        if (json) {
            terminal.endJsonItems();
        }
        terminal.checkReader();
    }

    /**
     * Ends the output so that a program which misses the exit status can't parse it: JSON lacks its last bracket, and CSV
     * ends inside quotes. Returns how many rows were printed.
     */
    public long breakOff() {
        flush();
        if (!json) {
            terminal.data("\"error: the rows break off here\n");
        }
        return count;
    }

    private void flush() {
        if (json) {
            terminal.jsonItems(waiting);
        } else {
            terminal.data(waiting.stream().map(row -> line(row.values())).collect(Collectors.joining()));
        }
        waiting.clear();
        waitingCharacters = 0;
        terminal.checkReader();
    }

    /** A null is an empty field, and an empty text is {@code ""}, as PostgreSQL's COPY has them. */
    private static String line(Collection<? extends @Nullable String> cells) {
        StringJoiner line = new StringJoiner(",", "", "\n");
        for (String cell : cells) {
            line.add(cell == null ? "" : field(CsvCells.inert(cell)));
        }
        return line.toString();
    }

    private static String field(String text) {
        boolean plain = !text.isBlank() && !text.equals("\\.") && NEEDS_QUOTES.matchesNoneOf(text);
        return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }
}
