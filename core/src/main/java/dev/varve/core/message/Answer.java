package dev.varve.core.message;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** The reply to the {@link Question} with that id: its query's answer, or why there is none. */
public record Answer(
        String id, @Nullable JsonNode body, @Nullable String refusal) implements Message {
    @Override
    public Topic topic() {
        return Topic.ANSWERS;
    }

    @Override
    public String key() {
        return id;
    }
}
