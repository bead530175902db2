package dev.varve.model.file;

import java.util.Locale;

/** How much YAML one request may hold, which keeps reading it within some 100 MB of heap. */
final class YamlSizeBudget {
    static final int MOST_CHARACTERS = 4_000_000;
    static final int MOST_VALUES = 250_000;
    static final String SPENT = String.format(
            Locale.ROOT,
            "with their aliases and variables filled in, the files are past the limit of %,d keys and values or of %,d"
                    + " characters. Apply the model in several parts.",
            MOST_VALUES,
            MOST_CHARACTERS);

    private int values;
    private long characters;

    /** Whether there was that much left. */
    boolean spend(int moreValues, long moreCharacters) {
        values += moreValues;
        characters += moreCharacters;
        return values <= MOST_VALUES && characters <= MOST_CHARACTERS;
    }
}
