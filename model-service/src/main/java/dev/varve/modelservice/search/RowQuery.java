package dev.varve.modelservice.search;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table someone wants. It finds at most one version of each key.
 *
 * @param at a time as it was typed; empty for now
 * @param knownAt a clock time as it was typed, to see the table as it was then; empty for today's table
 * @param earlier whether to look at all versions, whatever {@code at} is, and find each key's latest that matches
 * @param text words that must each occur in a text property, or be a part of the key
 */
public record RowQuery(String at, String knownAt, boolean earlier, String text, List<PropertyFilter> filters) {
    private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

    /** {@code at} in microseconds; null for now. */
    @Nullable
    Long time() {
        return micros("As of", at);
    }

    /** {@code knownAt} in microseconds; null for today's table. */
    @Nullable
    Long clock() {
        return micros("As known at", knownAt);
    }

    public List<String> words() {
        return WORDS.splitToList(text);
    }

    /** Whether it looks at the rows' values. */
    public boolean narrows() {
        return !words().isEmpty() || !filters.isEmpty();
    }

    private static @Nullable Long micros(String label, String time) {
        try {
            return time.isBlank() ? null : Times.micros(time.strip());
        } catch (BadValue e) {
            throw new Refusal(label + ": " + e.getMessage() + ".");
        }
    }
}
