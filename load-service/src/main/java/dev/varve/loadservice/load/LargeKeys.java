package dev.varve.loadservice.load;

import dev.varve.core.fold.Tail;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys that a {@link Refold} has left to a {@link WindowedRefold}, since their values don't fit in memory. */
final class LargeKeys {
    private Map<String, @Nullable Tail> waiting = new LinkedHashMap<>();

    /** {@code tail} is where the key's fold stood before this load, if that is known. */
    void add(String key, @Nullable Tail tail) {
        waiting.put(key, tail);
    }

    int count() {
        return waiting.size();
    }

    Map<String, @Nullable Tail> takeAll() {
        Map<String, @Nullable Tail> taken = waiting;
        waiting = new LinkedHashMap<>();
        return taken;
    }
}
