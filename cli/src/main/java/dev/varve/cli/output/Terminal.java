package dev.varve.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.varve.model.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The command's output: results go to standard output, and all else to standard error. Control characters are escaped,
 * so users' data can't send commands to the terminal.
 */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[K";
    private static final int BAR = 20;
    private static final int WIDTH = 78;

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean interactive;
    private String progress = "";
    private String waitingFor = "";
    private boolean documentBegun;

    public enum Colour {
        NONE(""),
        BOLD("1"),
        RED("31"),
        GREEN("32"),
        YELLOW("33");

        private final String code;

        Colour(String code) {
            this.code = code;
        }
    }

    /** Standard output was closed, as by {@code head}. */
    public static final class ReaderGone extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    public Terminal(OutputStream out, OutputStream err, boolean interactive) {
        this.out = new PrintWriter(out, false, UTF_8);
        this.err = new PrintWriter(err, false, UTF_8);
        this.interactive = interactive;
    }

    public boolean interactive() {
        return interactive;
    }

    public PrintWriter helpOut() {
        return out;
    }

    public PrintWriter helpErr() {
        return err;
    }

    public void print(String text) {
        print(Colour.NONE, text);
    }

    public void print(Colour colour, String text) {
        write(out, paint(colour, text) + "\n");
    }

    /** Prints text in a format without escapes, such as CSV. Escapes would falsify a file, so only a person gets them. */
    public void data(String text) {
        write(out, interactive ? harmless(text) : text);
    }

    public void note(String text) {
        write(err, harmless(text) + "\n");
    }

    public void warn(String text) {
        write(err, paint(Colour.YELLOW, "warning: ") + harmless(text) + "\n");
    }

    public void error(String text) {
        write(err, paint(Colour.RED, "error: ") + harmless(text) + "\n");
    }

    /**
     * Prints an error. With {@code json} it is also printed as the JSON result, unless part of a result has been
     * printed.
     */
    public void fail(String text, boolean json) {
        error(text);
        if (json && !documentBegun) {
            json(Map.of("error", text));
        }
    }

    public void json(Object document) {
        documentBegun = true;
        try {
            print(Json.MAPPER.writer(layout()).writeValueAsString(document));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@link #json}, for a document that may be too long to hold. */
    public void copyJson(JsonParser document) throws IOException {
        documentBegun = true;
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = Json.MAPPER.createGenerator(text).setPrettyPrinter(layout())) {
            while (document.nextToken() != null) {
                copy.copyCurrentEvent(document);
                if (text.getBuffer().length() > 0) {
                    write(out, harmless(text.toString()));
                    text.getBuffer().setLength(0);
                }
            }
        }
        print(text.toString());
    }

    private static DefaultPrettyPrinter layout() {
        return new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator("")
                        .withObjectEmptySeparator(""))
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE.withLinefeed("\n"));
    }

    /** Prints more items of a JSON list, one a line. Call {@link #endJsonItems} after the last. */
    public void jsonItems(List<?> items) {
        StringBuilder text = new StringBuilder();
        for (Object item : items) {
            text.append(documentBegun ? ",\n  " : "[\n  ").append(Json.write(item));
            documentBegun = true;
        }
        write(out, harmless(text.toString()));
    }

    public void endJsonItems() {
        print(documentBegun ? "\n]" : "[]");
    }

    /** Says what holds the work up, unless that is what it said last. */
    public void waiting(String reason) {
        if (!reason.equals(waitingFor)) {
            waitingFor = reason;
            note(reason);
        }
    }

    /** Shows a line that the next output replaces. Without a terminal it shows nothing. */
    public void progress(String step, @Nullable Double done) {
        if (!interactive) {
            return;
        }
        String line = TextTable.cut(bar(done) + TextTable.oneLine(step), WIDTH);
        if (!line.equals(progress)) {
            progress = line;
            err.append(ERASE_LINE).append(line).flush();
        }
    }

    /** Throws {@link ReaderGone} if standard output was closed, to end a long listing that nobody reads. */
    public void checkReader() {
        if (out.checkError()) {
            throw new ReaderGone();
        }
    }

    public void close() {
        write(out, "");
        err.flush();
    }

    /**
     * Escapes the characters that could control a terminal. The escapes are those of JSON and of YAML's quoted text, so
     * such documents keep their meaning.
     */
    static String harmless(String text) {
        StringBuilder escaped = new StringBuilder();
        int copied = 0;
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            char c = characters[i];
            if ((c < ' ' || c > '~') && isHarmful(c)) {
                escaped.append(text, copied, i)
                        .append("\\u")
                        .append(HexFormat.of().toHexDigits(c));
                copied = i + 1;
            }
        }
        return copied == 0 ? text : escaped.append(text, copied, text.length()).toString();
    }

    /** Control characters but for the line break, and those that turn the direction of writing. */
    private static boolean isHarmful(char c) {
        return (Character.isISOControl(c) && c != '\n') || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }

    private static String bar(@Nullable Double done) {
        if (done == null) {
            return "";
        }
        double share = Math.min(1, Math.max(0, done));
        int full = (int) (share * BAR);
        return String.format(
                Locale.ROOT, "[%s%s] %3d%%  ", "#".repeat(full), "-".repeat(BAR - full), (int) (share * 100));
    }

    private String paint(Colour colour, String text) {
        return interactive && colour != Colour.NONE
                ? "\033[" + colour.code + "m" + harmless(text) + "\033[0m"
                : harmless(text);
    }

    private void write(PrintWriter stream, String text) {
        if (!progress.isEmpty()) {
            progress = "";
            err.append(ERASE_LINE).flush();
        }
        stream.append(text).flush();
    }
}
