package dev.varve.importworker.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.varve.fold.observation.Observation;
import dev.varve.model.value.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** An entity's erased keys. */
public final class ErasedKeys {
    private final Map<HashCode, Long> until = new HashMap<>();

    public ErasedKeys(Handle handle, int entity) {
        handle.select("SELECT digest, micros FROM stg.forgotten WHERE entity = ?", entity)
                .map((row, context) -> Map.entry(HashCode.fromBytes(row.getBytes(1)), row.getLong(2)))
                .forEach(entry -> until.put(entry.getKey(), entry.getValue()));
    }

    /** Whether what was said of the key at that time must not be stored. */
    public boolean covers(@Nullable String key, long time) {
        return key != null && time <= until(key);
    }

    public boolean isEmpty() {
        return until.isEmpty();
    }

    public List<Observation> without(List<Observation> observations) {
        return until.isEmpty()
                ? observations
                : observations.stream()
                        .filter(row -> !covers(row.key(), Objects.requireNonNullElse(row.time(), Times.BEGIN)))
                        .toList();
    }

    /** When the key was erased, or the earliest of all times. */
    public long until(String key) {
        return until.isEmpty()
                ? Long.MIN_VALUE
                : until.getOrDefault(Hashing.sha256().hashString(key, UTF_8), Long.MIN_VALUE);
    }
}
