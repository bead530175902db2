package dev.varve.e2e.command;

import dev.varve.e2e.harness.Varve;

/** The smallest entity with a history: an id and a city. */
final class Cities {
    private Cities() {}

    /** {@code more} holds further keys of the entity, in YAML's flow style. */
    static String model(String name, String more) {
        return """
                sources:
                  - {name: cdc, kafka: {format: debezium}}
                  - {name: uploads, files: {}}
                entities:
                  - {title: %s, properties: [{name: id, type: integer, key: true}, {name: city}], %s}
                """.formatted(name, more);
    }

    static String entity(Varve varve, String more) {
        String name = Varve.fresh("city");
        varve.apply(model(name, more));
        return name;
    }

    /** It reads the topic of its own name. */
    static String stream(Varve varve) {
        String name = Varve.fresh("city");
        varve.apply(model(name, "imports: [{name: live, source: cdc, from: " + name + "}]"));
        return name;
    }

    static String current(String entity) {
        return "SELECT id, city FROM cor.cor_en_" + entity + "_current ORDER BY id";
    }
}
