package dev.varve.importworker.capture.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.model.error.Refusal;
import dev.varve.model.json.Json;
import io.debezium.relational.TableId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The present definitions of a database's tables, as records of Debezium's schema history. */
public record TableDefinitions(List<String> all) {
    public static TableDefinitions read(Map<String, String> settings) throws IOException, InterruptedException {
        try (EmbeddedEngine engine = EmbeddedEngine.start(settings, Map.of(), List.of())) {
            boolean done = false;
            while (!done) {
                done = engine.poll(EmbeddedEngine.POLL).stream().anyMatch(EmbeddedEngine::isHeartbeat);
            }
            return new TableDefinitions(engine.newSchemaHistory());
        }
    }

    /**
     * The records that define those tables, to be added to a history that knows the others.
     *
     * @throws Refusal if Debezium could not parse one of the definitions
     */
    public List<String> of(String database, Collection<String> tables) {
        List<String> records = new ArrayList<>();
        for (String table : tables) {
            String id = new TableId(database, null, table).toDoubleQuotedString();
            List<String> defining =
                    all.stream().filter(record -> creates(record, id)).toList();
            if (defining.isEmpty()) {
                throw new Refusal(("Debezium can't parse what SHOW CREATE TABLE prints for '%s'. Remove its unusual"
                                + " types or options, or its imports; the source then goes on where it stopped.")
                        .formatted(table));
            }
            records.addAll(defining);
        }
        return records;
    }

    private static boolean creates(String record, String tableId) {
        JsonNode change = Json.read(record, JsonNode.class).path("tableChanges").path(0);
        return change.path("type").asText().equals("CREATE")
                && change.path("id").asText().equalsIgnoreCase(tableId);
    }
}
