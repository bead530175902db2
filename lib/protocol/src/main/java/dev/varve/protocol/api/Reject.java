package dev.varve.protocol.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A source row that an import left out, with the reason.
 *
 * @param importName null if the import was removed since
 * @param position a file and line, or a topic, partition and offset
 * @param data the row as the source sent it
 */
public record Reject(
        long id,
        long job,
        @JsonProperty("import") @Nullable String importName,
        String position,
        String reason,
        String data,
        Instant at) {}
