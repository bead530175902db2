package dev.varve.protocol.message;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link Query}, or why there is none. Either may quote a source's rows, so it is stored in the
 * database and only {@link Ready} goes through Kafka.
 */
public record Answer(@Nullable JsonNode body, @Nullable String refusal) {
    /** Says that the view {@code stg.answers} has the answer to the {@link Question} with that id. */
    public record Ready(String id) implements Message {
        @Override
        public Topic topic() {
            return Topic.ANSWERS;
        }

        @Override
        public String key() {
            return id;
        }
    }
}
