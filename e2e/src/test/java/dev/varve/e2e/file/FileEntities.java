package dev.varve.e2e.file;

import dev.varve.e2e.harness.VarveClient;
import java.util.List;

/** Entities with one file import, and what their tables hold. */
record FileEntities(VarveClient varve) {
    static final String ID = "{name: id, type: integer, key: true}";
    static final String CITY = ID + ", {name: city}";

    String make(String properties, String importSettings) {
        return make(properties, importSettings, "", "");
    }

    /** Applies a new entity and returns its name. Each argument is YAML in flow style, without its outer brackets. */
    String make(String properties, String importSettings, String rules, String fileSettings) {
        String name = VarveClient.fresh("e");
        varve.apply("""
                sources: [{name: %1$s, files: {%5$s}}]
                entities:
                  - title: %1$s
                    properties: [%2$s]
                    imports: [{name: main, source: %1$s, from: main.csv, %3$s}]
                    rules: [%4$s]
                """.formatted(name, properties, importSettings, rules, fileSettings));
        return name;
    }

    List<String> current(String entity, String columns) {
        return varve.rows("SELECT " + columns + " FROM cor.cor_en_" + entity + "_current ORDER BY id");
    }

    List<String> versions(String entity, String columns) {
        return varve.versions(entity, "id", columns);
    }
}
