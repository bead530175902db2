package dev.varve.e2e.harness;

/** The smallest entity with a history: an id and a city. */
public final class Cities {
    private Cities() {}

    /** {@code more} holds further keys of the entity, in YAML's flow style. */
    public static String model(String name, String more) {
        return """
                sources:
                  - {name: cdc, kafka: {format: debezium}}
                  - {name: uploads, files: {}}
                entities:
                  - {title: %s, properties: [{name: id, type: integer, key: true}, {name: city}], %s}
                """.formatted(name, more);
    }

    public static String entity(VarveClient varve, String more) {
        String name = VarveClient.fresh("city");
        varve.apply(model(name, more));
        return name;
    }

    /** It reads the topic of its own name. */
    public static String stream(VarveClient varve) {
        String name = VarveClient.fresh("city");
        varve.apply(model(name, "imports: [{name: live, source: cdc, from: " + name + "}]"));
        return name;
    }

    public static String current(String entity) {
        return "SELECT id, city FROM cor.cor_en_" + entity + "_current ORDER BY id";
    }
}
