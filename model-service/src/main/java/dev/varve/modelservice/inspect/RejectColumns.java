package dev.varve.modelservice.inspect;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.google.common.collect.Iterables;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.model.Entity;
import dev.varve.model.NestedName;
import dev.varve.model.Property;
import dev.varve.model.json.Json;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A faulty row's values by column, and the columns at fault, made of the forms in which staging keeps such rows. */
record RejectColumns(Map<String, @Nullable String> values, List<String> bad) {
    /**
     * Of a source's row.
     *
     * @param cells an event's decoded row; null for a file's row, and in the rejects of earlier releases
     * @param badColumns a JSON array of names. Some are as a mapping has them, and so match a column only loosely.
     */
    static RejectColumns ofSource(String data, @Nullable String cells, @Nullable String badColumns) {
        Map<String, @Nullable String> values = texts(cells == null ? rowIn(parse(data)) : parse(cells));
        List<String> bad = parse(badColumns)
                .valueStream()
                .flatMap(name -> NestedName.columnsRead(name.asText(), values.keySet()).stream())
                .distinct()
                .toList();
        return new RejectColumns(values, bad);
    }

    /** Of a mapped row, whose values are a JSON object by property id. {@code badProperties} is a JSON array of ids. */
    static RejectColumns ofProperties(Entity entity, String valuesById, @Nullable String badProperties) {
        Map<String, @Nullable String> byId = texts(parse(valuesById));
        @Nullable String[] slots = new String[entity.properties().size()];
        for (int slot = 0; slot < slots.length; slot++) {
            slots[slot] = ValueText.UNSTATED;
            for (int id : entity.properties().get(slot).allIds()) {
                slots[slot] = byId.getOrDefault(Integer.toString(id), slots[slot]);
            }
        }
        return ofSlots(entity, slots, badProperties);
    }

    /** Of a mapped row in the form of an observation, whose key is made of the properties with those ids. */
    static RejectColumns ofEncoded(
            Entity entity,
            int importId,
            List<Integer> keyIds,
            String key,
            byte[] encoded,
            @Nullable String badProperties) {
        @Nullable String[] slots = new RowCodec(new RowLayout(entity)).decode(encoded, importId);
        List<String> parts = KeyText.split(key, keyIds.size());
        for (int slot = 0; slot < entity.properties().size(); slot++) {
            int part = Iterables.indexOf(keyIds, entity.properties().get(slot).allIds()::contains);
            if (part >= 0) {
                slots[slot] = parts.get(part);
            }
        }
        return ofSlots(entity, slots, badProperties);
    }

    private static RejectColumns ofSlots(Entity entity, @Nullable String[] slots, @Nullable String badProperties) {
        List<Integer> badIds =
                parse(badProperties).valueStream().map(JsonNode::asInt).toList();
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        List<String> bad = new ArrayList<>();
        for (int slot = 0; slot < entity.properties().size(); slot++) {
            Property property = entity.properties().get(slot);
            if (ValueText.stated(slots[slot])) {
                values.put(property.name(), slots[slot]);
                if (property.allIds().stream().anyMatch(badIds::contains)) {
                    bad.add(property.name());
                }
            }
        }
        return new RejectColumns(values, bad);
    }

    /** The row of a record that was not decoded, as it is written there, without Debezium's schema and envelope. */
    private static JsonNode rowIn(JsonNode record) {
        JsonNode payload = record.has("schema") && record.path("payload").isObject() ? record.path("payload") : record;
        return Stream.of(payload.path("after"), payload.path("before"))
                .filter(row -> payload.has("op") && row.isObject())
                .findFirst()
                .orElse(payload);
    }

    private static Map<String, @Nullable String> texts(JsonNode row) {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        row.forEachEntry((name, value) ->
                texts.put(name, value.isNull() ? null : value.isTextual() ? value.textValue() : value.toString()));
        return texts;
    }

    /** Gives a node without content for null, and for what is no JSON. Numbers keep their digits. */
    private static JsonNode parse(@Nullable String json) {
        try {
            return Json.MAPPER
                    .reader()
                    .with(
                            DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                            DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .readTree(Objects.toString(json, ""));
        } catch (JsonProcessingException | NumberFormatException e) {
            return Json.MAPPER.missingNode();
        }
    }
}
