package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Topics whose events gain, lose and rename columns. */
@ExtendWith(SharedVarve.class)
class SchemaDriftTest {
    private static final String STATUS =
            "properties: [{name: id, type: integer, key: true}, {name: status}, {name: city}]";

    private final VarveClient varve;

    SchemaDriftTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void anImportStopsWhereASchemaLosesAColumnAndGoesOnOnceItIsMended() {
        try (StreamedEntity entity = StreamedEntity.of(varve, STATUS, "")) {
            entity.produce(
                    declared(1, row("id", 1, "status", "bronze")),
                    declared(2, row("id", 1, "status", "silver", "city", "Oslo")),
                    declared(1, row("id", 1, "status", "bronze")),
                    declared(3, row("id", 1, "tier", "gold", "city", "Oslo")),
                    declared(4, row("id", 1, "tier", "iron")));
            assertThat(varve.refusal("wait", entity.name())).contains("offset 3", "'status'", "'tier'");
            assertThat(entity.versions("id, status")).containsExactly("1|bronze", "1|silver");

            // The source has lost status, not id, so this is no rename.
            assertThatThrownBy(() -> entity.apply(STATUS, "mappings: {id: tier}"))
                    .hasMessageContaining("--force");

            entity.apply(STATUS, "mappings: {status: tier}");
            assertThat(varve.refusal("wait", entity.name())).contains("offset 4", "'city'", "omit");

            entity.apply(STATUS, "mappings: {status: tier}, omit: [city]");
            varve.run("wait", entity.name(), "--strict");
            List<String> history = List.of("1|bronze|null", "1|silver|Oslo", "1|gold|Oslo", "1|iron|Oslo");
            assertThat(entity.versions("id, status, city")).isEqualTo(history);
            varve.run("reprocess", entity.name());
            assertThat(entity.versions("id, status, city")).isEqualTo(history);
        }
    }

    @Test
    void otherPartitionsAreReadUpToTheStopAndADeleteUnderARenamedKeyIsNotLost() throws Exception {
        try (StreamedEntity entity = StreamedEntity.fresh(varve)) {
            entity.createTopic(3);
            entity.apply(STATUS, "omit: [city], time: at");
            entity.feed(declared(1, row("id", 1, "status", "bronze", "at", day(1).toString())));
            varve.run("pause", entity.name());
            List<TopicRecord> events = new ArrayList<>();
            for (int id = 1; id <= 9; id++) {
                events.add(0, declared(2, row("id", id, "status", "silver", "at", day(2).toString())));
                events.add(declared(3, row("id", id, "since", day(3).toString())));
            }
            varve.kafka().produce(entity.name(), events);
            varve.attempt("resume", entity.name());
            assertThat(varve.refusal("wait", entity.name())).contains("'status'", "'at'", "`time`");

            entity.apply(STATUS, "omit: [status, city], time: since");
            String key = """
                    {"schema": {"type": "struct", "fields": [{"field": "pk", "type": "int32"}]}, "payload": {"pk": 9}}""";
            entity.produce(new TopicRecord(
                    key, TopicRecord.delete(row("pk", 9), day(4), 40).value()));
            assertThat(varve.refusal("wait", entity.name())).contains("'id'", "'pk'");

            entity.apply(STATUS, "omit: [status, city], time: since, mappings: {id: pk}");
            varve.run("wait", entity.name());
            assertThat(entity.current("status")).hasSize(8).containsOnly("silver");
        }
    }

    @Test
    void aColumnThatNoEventHasHadIsAWarningUntilOneHasIt() {
        try (StreamedEntity entity = StreamedEntity.of(varve, STATUS, "")) {
            entity.feed(untyped(1, row("id", 1, "state", "new", "city", "Oslo")), untyped(2, row("id", 1)));
            assertThat(varve.refusal("wait", entity.name(), "--strict")).contains("'status'", "'state'");
            assertThat(entity.job().path("warnings").toString()).contains("'status'");

            entity.apply(STATUS, "mappings: {status: state, city: town}");
            assertThat(varve.refusal("wait", entity.name(), "--strict"))
                    .contains("'town'")
                    .doesNotContain("'status'");

            entity.feed(untyped(3, row("id", 1, "town", "Rome")), untyped(4, row("id", 1, "city", "Bern")));
            varve.run("wait", entity.name(), "--strict");
            varve.run("reprocess", entity.name());
            assertThat(entity.versions("id, status, city")).containsExactly("1|new|Oslo", "1|new|Rome");
        }
    }

    @Test
    void aJoinKeepsThePastOfColumnsThatAreRenamedMappedAnewOrOmitted() {
        String zones = VarveClient.fresh("zones");
        String properties = STATUS.replace("]", ", {name: code}, {name: note}]");
        String join = "joins: [{from: " + zones + ", as: z, left: %s, right: id}], ";
        try (StreamedEntity entity =
                StreamedEntity.of(varve, properties, join.formatted("zone") + "mappings: {city: z.city}")) {
            varve.kafka()
                    .produce(
                            zones,
                            List.of(
                                    untyped(1, row("id", 7, "city", "Oslo")),
                                    untyped(1, row("id", 8, "city", "Rome"))));
            entity.feed(
                    untyped(1, row("id", 1, "status", "bronze", "zone", 7, "code", "a", "note", "x")),
                    untyped(2, row("id", 1, "status", "silver", "zone", 8, "code", "b", "note", "y")));

            entity.apply(properties, join.formatted("area") + """
                    mappings: {status: {column: [tier, status]}, city: z.town, \
                    code: {expression: '`label`.str.upper()'}}, omit: [note]""");
            varve.kafka().produce(zones, List.of(untyped(4, row("id", 8, "town", "Bern"))));
            entity.feed(untyped(3, row("id", 1, "tier", "gold", "area", 8, "label", "c")));

            List<String> history =
                    List.of("1|bronze|Oslo|a|x", "1|silver|Rome|b|y", "1|gold|Rome|C|y", "1|gold|Bern|C|y");
            assertThat(entity.versions("id, status, city, code, note")).isEqualTo(history);
            varve.run("reprocess", entity.name());
            assertThat(entity.versions("id, status, city, code, note")).isEqualTo(history);
        }
    }

    private static TopicRecord untyped(int day, Map<String, ?> row) {
        return TopicRecord.update(row, day(day), 10L * day);
    }

    /** With the schema that Kafka Connect's JSON converter writes. */
    private static TopicRecord declared(int day, Map<String, ?> row) {
        TopicRecord event = untyped(day, row);
        List<Map<String, String>> fields = row.keySet().stream()
                .map(name -> Map.of("field", name, "type", name.equals("id") ? "int32" : "string"))
                .toList();
        Map<String, ?> schema = Map.of(
                "type", "struct", "fields", List.of(Map.of("field", "after", "type", "struct", "fields", fields)));
        JsonNode payload = Json.read(Objects.requireNonNull(event.value()), JsonNode.class);
        return new TopicRecord(event.key(), Json.write(row("schema", schema, "payload", payload)));
    }
}
