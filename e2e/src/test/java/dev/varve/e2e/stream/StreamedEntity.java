package dev.varve.e2e.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** An entity that reads the topic of its own name. Closing deletes it, so that a halted import fails no later wait. */
record StreamedEntity(VarveClient varve, String name) implements AutoCloseable {
    static final String CITY = "properties: [{name: id, type: integer, key: true}, {name: city}]";
    static final String UNCHANGED = "__debezium_unavailable_value";

    private static final String SOURCES = """
            sources:
              - {name: stream_cdc, kafka: {format: debezium}}
              - {name: stream_plain, kafka: {format: json}}
            """;

    static StreamedEntity fresh(VarveClient varve) {
        return new StreamedEntity(varve, VarveClient.fresh("s"));
    }

    /** {@code entity} and {@code importSettings} are YAML entries of the entity and of its import. */
    static StreamedEntity of(VarveClient varve, String entity, String importSettings) {
        StreamedEntity streamed = fresh(varve);
        streamed.apply(entity, importSettings);
        return streamed;
    }

    static void applyAll(VarveClient varve, List<String> definitions) {
        varve.apply(SOURCES + definitions.stream().collect(Collectors.joining("\n  - ", "entities:\n  - ", "\n")));
    }

    String definition(String entity, String importSettings) {
        return "{title: %s, %s, imports: [{name: live, from: %s, %s%s}]}"
                .formatted(
                        name,
                        entity,
                        name,
                        importSettings.contains("source:") ? "" : "source: stream_cdc, ",
                        importSettings);
    }

    void apply(String entity, String importSettings) {
        applyAll(varve, List.of(definition(entity, importSettings)));
    }

    /** For a change that gives rows other keys. */
    void force(String entity, String importSettings) {
        varve.apply(SOURCES + "entities: [" + definition(entity, importSettings) + "]", "--force");
    }

    void createTopic(int partitions) throws ExecutionException, InterruptedException {
        try (Admin admin = varve.kafka().admin()) {
            admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                    .all()
                    .get();
        }
    }

    void produce(TopicRecord... events) {
        varve.kafka().produce(name, List.of(events));
    }

    void feed(TopicRecord... events) {
        varve.feed(name, List.of(events));
    }

    /** Ordered by the first column, then by time. */
    List<String> versions(String columns) {
        return varve.versions(name, columns.split(",", 2)[0], columns);
    }

    List<String> current(String columns) {
        return varve.rows("SELECT %s FROM cor.cor_en_%s_current ORDER BY 1".formatted(columns, name));
    }

    List<String> rejectReasons() {
        return varve.json("rejects", name).findValuesAsText("reason");
    }

    /** The stream as {@code varve jobs} shows it. */
    JsonNode job() {
        return varve.json("jobs")
                .valueStream()
                .filter(job -> job.path("entity").asText().equals(name)
                        && job.path("kind").asText().equals("stream"))
                .findFirst()
                .orElseThrow();
    }

    /** The import worker's tables that hold that text, as text or as bytes. The short-lived lists of keys to load are left out. */
    List<String> tablesWith(String text) {
        String pattern = text + "|" + HexFormat.of().formatHex(text.getBytes(UTF_8));
        return varve.rows(varve
                .rows("SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname IN ('stg', 'cls')"
                        + " AND tablename <> 'batch_part'")
                .stream()
                .map(table -> "(SELECT '%s' FROM %s r WHERE r::text ~ '%s' LIMIT 1)".formatted(table, table, pattern))
                .collect(Collectors.joining(" UNION ALL ")));
    }

    @Override
    public void close() {
        varve.run("delete", name, "--force");
    }
}
