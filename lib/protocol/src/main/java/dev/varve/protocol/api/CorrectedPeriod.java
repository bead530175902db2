package dev.varve.protocol.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code correct} job says of one key, and who said it. Values and times are text, as PostgreSQL prints them.
 *
 * @param key by property name, as are the {@code values}
 * @param to the end of the period, which is not part of it
 * @param values with those of the derived properties that follow, and without those of properties dropped since
 */
public record CorrectedPeriod(
        long job,
        Map<String, String> key,
        String from,
        String to,
        Map<String, @Nullable String> values,
        @Nullable String reason,
        String createdBy,
        Instant createdAt) {

    public List<String> keyParts() {
        return List.copyOf(key.values());
    }
}
