package dev.varve.e2e.capture;

import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A source under a fresh name, and the entities that a test fills from it. */
final class Shop {
    final String name = fresh("shop");

    private final VarveClient varve;

    Shop(VarveClient varve) {
        this.varve = varve;
    }

    String postgres(DatabaseClient database) {
        return source(
                "postgres",
                database.port(),
                database.url().getPath().substring(1),
                database.user(),
                database.password(),
                "");
    }

    /** The start of a model, to which entities are appended. */
    String source(String engine, int port, String database, String user, String password, String more) {
        varve.secret(name, password + "\n");
        return """
                sources:
                  - name: %s
                    %s: {host: localhost, port: %s, database: %s, user: %s, password_secret: %s%s}
                entities:
                """.formatted(name, engine, port, quoted(database), quoted(user), name, more);
    }

    /** An entity whose first property is its key. A property is a name, with its type after a colon unless text. */
    String entity(String stem, String table, String... properties) {
        List<Map<String, Object>> declared = new ArrayList<>();
        for (String property : properties) {
            String[] parts = (property + ":text").split(":", -1);
            declared.add(Map.of("name", parts[0], "type", parts[1], "key", declared.isEmpty()));
        }
        return """
                  - title: %s
                    properties: %s
                    imports: [{name: live, source: %s, from: %s}]
                """.formatted(slug(stem), Json.MAPPER.valueToTree(declared), name, quoted(table));
    }

    String slug(String stem) {
        return name + "_" + stem;
    }

    void catchUp() {
        // Other tests leave rejects and halted imports behind on the shared Varve.
        CommandResult outcome = varve.attempt("wait", "--timeout", 90);
        assertThat(outcome.text()).contains("All is loaded");
        assertThat(outcome.text().lines()).noneMatch(line -> line.contains(name) && !line.startsWith("waiting: "));
    }

    /** Every version in order, with whether it is a delete at its end. */
    List<String> versions(String stem, String columns) {
        return varve.rows(
                "SELECT %s, bg_isdeleted FROM cor.cor_en_%s WHERE %2$s_sk > 0 ORDER BY 1, bg_validfromtimestamp"
                        .formatted(columns, slug(stem)));
    }

    List<String> current(String stem, String columns) {
        return varve.rows("SELECT %s FROM cor.cor_en_%s_current ORDER BY 1".formatted(columns, slug(stem)));
    }

    String state() {
        return String.join(
                "", varve.rows("SELECT state, detail FROM stg.capture_states WHERE source = '" + name + "'"));
    }

    /** Those of the jobs of an entity's imports. */
    List<String> warnings(String stem) {
        return varve.rows(
                "SELECT unnest(warnings) FROM model.job WHERE kind = 'STREAM' AND entity = '%s'".formatted(slug(stem)));
    }

    List<String> topics() {
        return varve.rows("SELECT topic FROM stg.captured_table WHERE source = '" + name + "' ORDER BY name");
    }

    void delete(String... stems) {
        Stream.of(stems).forEach(stem -> varve.run("delete", slug(stem), "--force"));
    }

    static String names(String... properties) {
        return Stream.of(properties).map(property -> property.split(":", -1)[0]).collect(Collectors.joining(", "));
    }

    private static String quoted(String text) {
        return Json.MAPPER.valueToTree(text).toString();
    }
}
