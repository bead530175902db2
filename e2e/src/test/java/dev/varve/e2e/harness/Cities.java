package dev.varve.e2e.harness;

/** Makes the smallest entity with a history, which has an id and a city. */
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

    /** Applies a new entity that reads the topic of its own name, and returns that name. */
    public static String stream(VarveClient varve) {
        String name = VarveClient.fresh("city");
        varve.apply(model(name, "imports: [{name: live, source: cdc, from: " + name + "}]"));
        return name;
    }

    public static String current(String entity) {
        return "SELECT id, city FROM cor.cor_en_" + entity + "_current ORDER BY id";
    }

    /** From now on a load that inserts that city sleeps inside its transaction, until its job is cancelled. */
    public static void stallInsertsOf(VarveClient varve, String entity, String city) {
        varve.database().execute("""
                CREATE FUNCTION public.%1$s() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
                CREATE TRIGGER slow BEFORE INSERT ON cor.cor_en_%1$s
                    FOR EACH ROW WHEN (NEW.city = '%2$s') EXECUTE FUNCTION public.%1$s()""".formatted(entity, city));
    }

    /** Waits until the entity has a job that has not ended, and returns its id. */
    public static String awaitOpenJob(VarveClient varve, String entity) {
        String query = "SELECT id FROM model.job WHERE ended_at IS NULL AND entity = '" + entity + "'";
        return VarveClient.eventually()
                .until(() -> varve.rows(query), ids -> !ids.isEmpty())
                .get(0);
    }
}
