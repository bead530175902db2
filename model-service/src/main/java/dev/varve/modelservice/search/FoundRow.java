package dev.varve.modelservice.search;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A version of a key, with its values as text.
 *
 * @param validFrom null where the entity keeps no history, as {@code validTo} is
 * @param values by property name
 * @param references the parents' surrogate keys, in the order of the entity's relationships
 */
public record FoundRow(
        long surrogateKey,
        List<String> key,
        @Nullable String validFrom,
        @Nullable String validTo,
        boolean deleted,
        Map<String, @Nullable String> values,
        List<Long> references) {
    /** A row of a table of the past. A fold doesn't tell which surrogate keys it had, so it has 0 and no references. */
    static FoundRow ofPast(List<String> key, Map<String, @Nullable String> values) {
        return new FoundRow(0, key, null, null, false, values, List.of());
    }
}
