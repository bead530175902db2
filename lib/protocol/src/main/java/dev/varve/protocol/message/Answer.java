package dev.varve.protocol.message;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A query's answer, or why there is none. Either may quote a source's rows, so it goes through the database. */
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
