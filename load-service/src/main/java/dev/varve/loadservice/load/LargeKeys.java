package dev.varve.loadservice.load;

import dev.varve.fold.version.FoldCheckpoint;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys that a {@link Refold} has left to a {@link WindowedRefold}, since their values don't fit in memory. */
final class LargeKeys {
    private Map<String, @Nullable FoldCheckpoint> waiting = new LinkedHashMap<>();

    /** {@code tail} is where the key's fold stood before this load, if that is known. */
    void add(String key, @Nullable FoldCheckpoint tail) {
        waiting.put(key, tail);
    }

    int count() {
        return waiting.size();
    }

    Map<String, @Nullable FoldCheckpoint> takeAll() {
        Map<String, @Nullable FoldCheckpoint> taken = waiting;
        waiting = new LinkedHashMap<>();
        return taken;
    }
}
