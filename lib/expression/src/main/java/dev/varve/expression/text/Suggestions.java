package dev.varve.expression.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a user probably meant. */
public final class Suggestions {
    private static final int LONGEST_NAME = 200;

    private Suggestions() {}

    /** The known name with the fewest edits to the typed one, ignoring case; of several, the first. */
    public static Optional<String> nearest(String typed, Collection<String> known) {
        return known.stream().min(Comparator.comparingInt(name -> distance(typed, name)));
    }

    /** A sentence such as " Did you mean 'city'?", with its leading space; empty if no known name is close. */
    public static String didYouMean(String typed, Collection<String> known) {
        return nearest(typed, known)
                .filter(name -> distance(typed, name) <= Math.max(2, name.length() / 2))
                .map(name -> " Did you mean '" + name + "'?")
                .orElse("");
    }

    private static int distance(String typed, String name) {
        return LevenshteinDistance.getDefaultInstance().apply(comparable(typed), comparable(name));
    }

    private static String comparable(String name) {
        return name.substring(0, Math.min(name.length(), LONGEST_NAME)).toLowerCase(Locale.ROOT);
    }
}
