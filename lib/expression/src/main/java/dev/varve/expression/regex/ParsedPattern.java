package dev.varve.expression.regex;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression as a sequence of character sets and the structure between them.
 *
 * @param groupNames the number of each named group
 * @param word the word characters, if the pattern tests for a word boundary
 * @param lineEnds which line feeds {@code ^} and {@code $} see
 */
record ParsedPattern(
        List<Piece> pieces,
        int groups,
        Map<String, Integer> groupNames,
        @Nullable BitSet word,
        LineEnds lineEnds) {
    sealed interface Piece {}

    /** Brackets, repeats and the like, as RE2 writes them. */
    record Structure(String text) implements Piece {}

    /** One character out of a set. */
    record OneOf(BitSet characters) implements Piece {}

    enum LineEnds {
        NONE,
        /** Python's {@code $} also matches before a line feed that ends the text. */
        LAST,
        ALL
    }
}
