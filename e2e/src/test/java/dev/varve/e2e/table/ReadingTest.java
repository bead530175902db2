package dev.varve.e2e.table;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Entities that read entities. The simulation holds them to an oracle; these are the cases that users see or must act on. */
@ExtendWith(SharedVarve.class)
class ReadingTest {
    private static final String MODEL = """
            sources: [{name: core, entities: {}}]
            entities:
              - {title: %s, properties: [{name: id, type: integer, key: true}, {name: city}, {name: size}]}
              - title: %s
                %s
            """;

    @Test
    void aChangedMappingAppliesToThePastAndKeepsSurrogateKeys(VarveClient varve) {
        String input = fresh("input");
        String mart = fresh("mart");
        String reader = """
                properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: main, source: core, from: %s, mappings: {%s}}]""";
        varve.apply(MODEL.formatted(input, mart, reader.formatted(input, "")));
        varve.load(input, "id,city,size\n1,Oslo,1\n", day(1));
        varve.load(input, "id,city,size\n1,Oslo,2\n", day(2));
        varve.load(input, "id,city,size\n1,Rome,2\n", day(3));
        String columns = mart + "_sk, city, bg_effectivetimestamp::date";
        eventually()
                .untilAsserted(() -> assertThat(varve.versions(mart, "id", columns))
                        .containsExactly("1|Oslo|2026-01-01", "2|Rome|2026-01-03"));

        varve.apply(
                MODEL.formatted(input, mart, reader.formatted(input, "city: {expression: '`city`.str.upper()'}")),
                "--force");

        eventually()
                .untilAsserted(() -> assertThat(varve.versions(mart, "id", columns))
                        .containsExactly("1|OSLO|2026-01-01", "2|ROME|2026-01-03"));
    }

    @Test
    void aReaderOfAnEntityAndOfItsMartSeesNoStateBetweenTheirLoads(VarveClient varve) {
        String input = fresh("input");
        String mart = fresh("mart");
        String both = fresh("both");
        varve.apply(MODEL.formatted(input, mart, """
                properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: main, source: core, from: %1$s}]
                  - title: %3$s
                    properties: [{name: id, type: integer, key: true}, {name: city}, {name: m_city}]
                    imports: [{name: main, source: core, from: %1$s, joins: [{from: %2$s, as: m, left: id, right: id}]}]""".formatted(input, mart, both)));
        varve.load(input, "id,city,size\n1,Oslo,1\n", day(1));
        varve.load(input, "id,city,size\n1,Rome,1\n", day(5));
        varve.run("wait", both);
        List<String> before = varve.versions(both, "id", both + "_sk, city, m_city");

        varve.load(input, "id,city,size\n1,Rome,1\n", day(3));
        varve.run("wait", both);

        assertThat(varve.versions(both, "id", both + "_sk, city, m_city"))
                .hasSize(2)
                .isEqualTo(before);
    }

    @Test
    void rejectsSayWhatIsWrongWithTheInputsNow(VarveClient varve) {
        String input = fresh("input");
        String mart = fresh("mart");
        varve.apply(MODEL.formatted(input, mart, """
                properties: [{name: city, key: true}, {name: size, type: integer}]
                    imports: [{name: main, source: core, from: %s}]""".formatted(input)));
        varve.load(input, "id,city,size\n1,Oslo,7\n2,Oslo,7\n3,Rome,1\n", day(1));
        JsonNode faulty = varve.load(input, "id,city,size\n2,Oslo,8\n3,Rome,big\n", day(2));

        eventually()
                .untilAsserted(() -> assertThat(varve.json("rejects", mart).toString())
                        .contains(input + " 3", "from 2026-01-02 00:00:00: column size: 'big' is not an integer")
                        .contains(mart + " Oslo", "give this key different values"));
        eventually()
                .untilAsserted(() ->
                        assertThat(varve.versions(mart, "city", "city, size")).containsExactly("Oslo|7", "Rome|1"));

        varve.run("undo", faulty.path("id"));

        eventually().untilAsserted(() -> assertThat(varve.json("rejects", mart)).isEmpty());
    }

    @Test
    void aFailRulePausesTheImportUntilTheInputIsMended(VarveClient varve) {
        String input = fresh("input");
        String mart = fresh("mart");
        varve.apply(MODEL.formatted(input, mart, """
                properties: [{name: id, type: integer, key: true}, {name: city}]
                    rules: [{name: placed, check: '`city`.notna()', action: fail}]
                    imports: [{name: main, source: core, from: %s}]""".formatted(input)));
        JsonNode faulty = varve.load(input, "id,city,size\n1,Oslo,1\n2,,1\n", day(1));
        eventually()
                .untilAsserted(
                        () -> assertThat(varve.json("jobs", "--entity", mart).toString())
                                .contains("paused", input + " 2", "placed"));
        assertThat(varve.rows(Cities.current(mart))).isEmpty();

        varve.run("undo", faulty.path("id"));
        varve.load(input, "id,city,size\n1,Oslo,1\n2,Bern,1\n", day(1));
        varve.run("resume", mart);

        eventually()
                .untilAsserted(
                        () -> assertThat(varve.rows(Cities.current(mart))).containsExactly("1|Oslo", "2|Bern"));
    }
}
