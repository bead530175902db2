package dev.varve.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.model.json.Json;

/** How a command ended. */
public record CommandResult(int status, String out, String err) {
    public JsonNode json() {
        return Unchecked.get(() -> Json.MAPPER.readTree(out));
    }

    public String text() {
        return out + err;
    }
}
