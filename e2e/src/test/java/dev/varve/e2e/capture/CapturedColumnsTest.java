package dev.varve.e2e.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which columns a capture copies, and what happens when the source's columns change. */
@ExtendWith(SharedVarve.class)
class CapturedColumnsTest {
    private static final String JOIN = "joins: [{from: public.z, as: z, left: %s, right: id}]";

    private final VarveClient varve;
    private final Shop shop;
    private final DatabaseClient database;

    CapturedColumnsTest(VarveClient varve) {
        this.varve = varve;
        this.shop = new Shop(varve);
        this.database = varve.database().create(shop.name);
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, status text, zone int, size text, hash text);
                ALTER TABLE t REPLICA IDENTITY FULL;
                CREATE TABLE z (id int PRIMARY KEY, city text, land text, hash text);
                INSERT INTO t VALUES (1, 'bronze', 7, 'big', 'secret 1');
                INSERT INTO z VALUES (7, 'Oslo', 'NO', 'secret 2'), (8, 'Rome', 'IT', 'secret 3')""");
    }

    @AfterEach
    void deleteEntity() {
        shop.delete("t");
    }

    @Test
    void onlyWhatIsReadOrNewIsCapturedAndAnAddedPropertyIsFilled() {
        String join = JOIN.formatted("zone");
        varve.apply(model(join, "status"));
        shop.catchUp();
        database.execute("ALTER TABLE t ADD pin text; UPDATE t SET status = 'silver', pin = 'new pin'");
        shop.catchUp();
        assertThat(captured()).contains("new pin").doesNotContain("\"big\"", "Oslo");

        assertThat(varve.refusal("apply", varve.file(".yaml", model(join, "status", "sise"))))
                .contains("'sise'", "nearest column is 'size'");
        varve.apply(model(join + ", mappings: {land: z.land}", "status", "size", "land"));
        database.execute("UPDATE t SET pin = 'secret 4'");
        shop.catchUp();

        assertThat(shop.current("t", "status, size, land")).containsExactly("silver|big|NO");
        assertThat(shop.versions("t", "id, status")).containsExactly("1|bronze|f", "1|silver|f");
        assertThat(captured()).doesNotContain("secret");
    }

    @Test
    void aJsonColumnIsCapturedForTheNestedValueThatIsReadOfIt() {
        database.execute("""
                ALTER TABLE t ADD doc jsonb;
                UPDATE t SET doc = '{"tiers": [{"name": "gold"}]}'""");
        varve.apply(model(JOIN.formatted("zone") + ", mappings: {status: doc.tiers.0.name}", "status"));
        shop.catchUp();
        database.execute("UPDATE t SET doc = '{\"tiers\": []}'");
        shop.catchUp();

        assertThat(shop.versions("t", "id, status")).hasSize(2).startsWith("1|gold|f");
        assertThat(shop.current("t", "status IS NULL")).containsExactly("t");
    }

    @ParameterizedTest
    @Tag("long")
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                   | size
            joins: [{from: public.z, as: z, left: zone, right: id}], | z.land
            """)
    void aNewFiltersColumnIsCapturedAndJudgesThePresentButNotThePast(String joins, String column) {
        database.execute("INSERT INTO t VALUES (2, 'gold', 8, 'IT', 'secret 5')");
        varve.apply(model(joins, "status"));
        shop.catchUp();

        varve.apply(model(joins + "where: '`" + column + "` == \"IT\"'", "status"));
        shop.catchUp();
        database.execute("UPDATE t SET status = 'silver'; INSERT INTO t VALUES (3, 'never', 7, 'big', '')");
        shop.catchUp();

        String[] history = {"1|bronze|f", "1|bronze|t", "2|gold|f", "2|silver|f"};
        assertThat(shop.versions("t", "id, status")).containsExactly(history);
        varve.run("reprocess", shop.slug("t"));
        assertThat(shop.versions("t", "id, status")).containsExactly(history);
        assertThat(varve.run("history", shop.slug("t"), "1").out()).contains("stopped passing the import's filter");

        String kept = """
                SELECT (SELECT count(*) FROM stg.stated_input WHERE inputs LIKE '%never%')
                     + (SELECT count(*) FROM stg.source_row WHERE position('never' IN body) > 0)""";
        assertThat(varve.rows(kept)).containsExactly("1");
        varve.run("forget", shop.slug("t"), "3");
        assertThat(varve.rows(kept)).containsExactly("0");
    }

    @Test
    void anApplyThatChangesNothingAlsoEndsTheCaptureOfANewColumn() {
        String model = model(JOIN.formatted("zone"), "status");
        varve.apply(model);
        shop.catchUp();
        database.execute("ALTER TABLE t ADD pin text");
        shop.catchUp();

        varve.apply(model);
        database.execute("UPDATE t SET status = 'silver', pin = 'secret 4'");
        shop.catchUp();

        assertThat(shop.current("t", "status")).containsExactly("silver");
        assertThat(captured()).doesNotContain("secret");
    }

    @Test
    void renamesOnEitherSideOfAJoinLoseNoVersion() {
        varve.apply(model(JOIN.formatted("zone") + ", mappings: {city: z.city}", "status", "city"));
        shop.catchUp();
        database.execute("UPDATE z SET city = 'Voss' WHERE id = 7");
        database.execute("ALTER TABLE z RENAME city TO town; UPDATE z SET town = 'Bodø' WHERE id = 7");
        assertThat(varve.refusal("wait", shop.slug("t"))).contains("'z.city'", "'town'");
        assertThat(shop.current("t", "city")).containsExactly("Voss");

        // The new name stays captured through an apply that doesn't mend the import.
        varve.apply(
                model(JOIN.formatted("zone") + ", mappings: {city: z.city}, omit: [note]", "status", "city", "note"));
        for (String statement : new String[] {
            "UPDATE z SET town = 'Alta' WHERE id = 7",
            "UPDATE t SET status = 'silver'",
            "ALTER TABLE t RENAME status TO tier; ALTER TABLE t RENAME zone TO area; ALTER TABLE t RENAME id TO pk",
            "UPDATE t SET tier = 'gold', area = 8"
        }) {
            database.execute(statement);
        }
        varve.apply(model(
                JOIN.formatted("area") + ", mappings: {id: pk, status: tier, city: z.town}, omit: [note]",
                "status",
                "city",
                "note"));
        shop.catchUp();

        String[] history = {
            "1|bronze|Oslo|f",
            "1|bronze|Voss|f",
            "1|bronze|Bodø|f",
            "1|bronze|Alta|f",
            "1|silver|Alta|f",
            "1|gold|Rome|f"
        };
        assertThat(shop.versions("t", "id, status, city")).containsExactly(history);
        varve.run("reprocess", shop.slug("t"));
        assertThat(shop.versions("t", "id, status, city")).containsExactly(history);
    }

    private String model(String importSettings, String... textProperties) {
        return shop.postgres(database)
                + """
                  - title: %s
                    properties: [{name: id, type: integer, key: true}, {name: %s}]
                    imports: [{name: live, source: %s, from: public.t, %s}]
                """.formatted(shop.slug("t"), String.join("}, {name: ", textProperties), shop.name, importSettings);
    }

    /** The text of all events in the source's topics. */
    private String captured() {
        return shop.topics().stream()
                .flatMap(topic -> varve.kafka().read(topic).stream())
                .map(event -> event.key() + event.value())
                .collect(Collectors.joining());
    }
}
