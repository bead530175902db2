package dev.varve.protocol.api;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Part of a list. Given as {@code after}, {@code next} fetches the following part; it is null at the end. */
public record Page<T>(List<T> items, @Nullable String next) {
    /** From up to one item more than the limit, which shows that the list goes on. */
    public static <T> Page<T> of(List<T> found, int limit, Function<T, String> position) {
        return found.size() <= limit
                ? new Page<>(found, null)
                : new Page<>(found.subList(0, limit), position.apply(found.get(limit - 1)));
    }
}
