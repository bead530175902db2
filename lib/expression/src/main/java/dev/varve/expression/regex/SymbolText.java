package dev.varve.expression.regex;

import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.PythonValues;
import org.jspecify.annotations.Nullable;

/**
 * A text translated to a pattern's {@link Alphabet}, for RE2 to read. It counts the reads, and fails the row when there
 * are too many.
 */
final class SymbolText implements CharSequence {
    /**
     * One search takes linear time. But {@code replace} searches again after each match, and each search may read to
     * the end of the text, which would take quadratic time without this limit.
     */
    private static final long READS_PER_CHARACTER = 100;

    private static final long FREE_READS = 1_000_000;

    private final String text;
    private final char[] symbols;
    /** Where each code point starts, if the text has any that take two chars. */
    private final int @Nullable [] offsets;

    private long readsLeft;

    SymbolText(String text, Alphabet alphabet) {
        this.text = text;
        this.symbols = alphabet.translate(text);
        this.offsets = end() == text.length() ? null : offsets(text, symbols.length);
        this.readsLeft = FREE_READS + READS_PER_CHARACTER * symbols.length;
    }

    /** The position after the text's last character. */
    int end() {
        return symbols.length - 1;
    }

    /** The original text between two positions. */
    String text(int start, int end) {
        return offsets == null ? text.substring(start, end) : text.substring(offsets[start], offsets[end]);
    }

    @Override
    public int length() {
        return symbols.length;
    }

    @Override
    public char charAt(int index) {
        if (readsLeft-- == 0) {
            throw new EvaluationFailure(
                    "Finding all matches in " + PythonValues.quoted(text) + " is past the limit of work for one"
                            + " value, as the regular expression reads far ahead of each match.");
        }
        return symbols[index];
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return new String(symbols, start, end - start);
    }

    @Override
    public String toString() {
        return new String(symbols);
    }

    private static int[] offsets(String text, int count) {
        int[] offsets = new int[count];
        for (int i = 1; i < count; i++) {
            offsets[i] = text.offsetByCodePoints(offsets[i - 1], 1);
        }
        return offsets;
    }
}
