package dev.varve.protocol.message;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.varve.model.json.Json;

/** What one service tells another, as JSON. */
public interface Message {
    Topic topic();

    /** Messages with one key keep their order. */
    String key();

    /**
     * Whether a reader accepts this message in a record of its own, on a topic that otherwise carries references to
     * outboxes.
     */
    default boolean needsNoOutbox() {
        return false;
    }

    @JsonProperty(value = "format", access = JsonProperty.Access.READ_ONLY)
    default int format() {
        return Json.FORMAT;
    }
}
