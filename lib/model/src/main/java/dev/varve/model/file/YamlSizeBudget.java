package dev.varve.model.file;

import java.util.Locale;

/** Counts the YAML of one request against a limit, so that reading it takes at most about 100 MB of heap. */
final class YamlSizeBudget {
    static final int MOST_CHARACTERS = 4_000_000;
    static final int MOST_VALUES = 250_000;
    static final String EXCEEDED_MESSAGE = String.format(
            Locale.ROOT,
            "with their aliases and variables filled in, the files are past the limit of %,d keys and values or of %,d"
                    + " characters. Apply the model in several parts.",
            MOST_VALUES,
            MOST_CHARACTERS);

    private int values;
    private long characters;

    /** Adds to the counts, and tells whether both are still within their limits. */
    boolean spend(int moreValues, long moreCharacters) {
        values += moreValues;
        characters += moreCharacters;
        return values <= MOST_VALUES && characters <= MOST_CHARACTERS;
    }
}
