package dev.varve.events.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.events.cell.FieldSchema;
import dev.varve.events.cell.LogicalType;
import java.util.HashMap;
import java.util.Map;

/** Reads schemas as Kafka Connect's JSON converter writes them. A field's default is ignored, so a null stays null. */
final class ConnectSchemas {
    private ConnectSchemas() {}

    static FieldSchema parse(JsonNode schema) {
        if (!schema.isObject()) {
            return FieldSchema.NONE;
        }
        String type = schema.path("type").asText();
        LogicalType logical = LogicalType.of(schema.path("name").asText(), type);
        JsonNode parameters = schema.path("parameters");
        Map<String, FieldSchema> fields = new HashMap<>();
        schema.path("fields").forEach(field -> fields.put(field.path("field").asText(), parse(field)));
        return new FieldSchema(
                logical,
                parameters.path(logical.sizeParameter()).asInt(FieldSchema.NO_SIZE),
                fields,
                switch (type) {
                    case "array" -> parse(schema.path("items"));
                    case "map" -> map(schema);
                    default -> null;
                });
    }

    /** A map whose keys are no strings is an array of pairs, whose two halves have different types. */
    private static FieldSchema map(JsonNode schema) {
        return schema.path("keys").path("type").asText().equals("string")
                ? parse(schema.path("values"))
                : FieldSchema.PLAIN;
    }
}
