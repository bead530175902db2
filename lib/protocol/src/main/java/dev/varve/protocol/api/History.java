package dev.varve.protocol.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A key's versions in order of time. Values and times are text, as PostgreSQL prints them. The versions come last in
 * its JSON, so that a client can handle them one at a time.
 */
public record History(String entity, Map<String, String> key, int versionCount, List<Version> versions) {

    /**
     * One row of the entity's table.
     *
     * @param validFrom null where the entity keeps no history, as is {@code validTo}
     * @param values by property name, and for each relationship by its column
     * @param changed the names of the values that differ from the version before
     * @param origin null where a parent's new version started it
     */
    public record Version(
            long surrogateKey,
            @Nullable String validFrom,
            @Nullable String validTo,
            boolean deleted,
            Map<String, @Nullable String> values,
            List<String> changed,
            @Nullable Origin origin) {

        public Version withValues(Map<String, @Nullable String> other) {
            return new Version(surrogateKey, validFrom, validTo, deleted, other, changed, origin);
        }
    }

    /**
     * The observation that started a version. {@code line} is null if a full export deleted the key by not listing it,
     * or if the row is the same as in the export before. {@code offset} is null for a truncate.
     */
    public record Origin(
            String observedAt,
            @Nullable Long job,
            @JsonProperty("import") @Nullable String importName,
            @Nullable String file,
            @Nullable Long line,
            @Nullable String topic,
            @Nullable Integer partition,
            @Nullable Long offset) {}
}
