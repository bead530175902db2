package dev.varve.protocol.api;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One part of a list. To get the following part, send {@code next} as {@code after}; it is null in the last part. */
public record Page<T>(List<T> items, @Nullable String next) {
    /** Makes a page from a query for {@code limit + 1} items. The extra item only shows that the list goes on. */
    public static <T> Page<T> of(List<T> found, int limit, Function<T, String> position) {
        return found.size() <= limit
                ? new Page<>(found, null)
                : new Page<>(found.subList(0, limit), position.apply(found.get(limit - 1)));
    }
}
