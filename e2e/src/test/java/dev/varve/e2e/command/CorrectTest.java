package dev.varve.e2e.command;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code varve correct}, with its place in {@code history}, {@code undo}, model changes and {@code forget}. */
@ExtendWith(SharedVarve.class)
class CorrectTest {
    private static final String MODEL = """
            entities:
              - title: %s
                properties: [{name: shop, key: true}, {name: id, type: integer, key: true}, {name: note}, %s]
            """;

    @Test
    void aCorrectionOutlastsLateFilesAndModelChangesUntilItIsUndoneOrItsKeyForgotten(VarveClient varve) {
        String name = fresh("stall");
        String columns = "size, note, bg_validtotimestamp::date";
        varve.apply(MODEL.formatted(name, "{name: area}"));
        varve.load(name, "shop,id,note,area\na,1,x,10\n", day(1));
        assertThat(varve.refusal("correct", name, "a", 2, "--unset", "note", "--from", day(2)))
                .contains("has no key 'a', '2'");

        String reason = fresh("measured");
        JsonNode job = varve.json(
                "correct",
                name,
                "a",
                "01",
                "--set",
                "area=012",
                "--unset",
                "note",
                "--from",
                day(5),
                "--to",
                day(9),
                "--reason",
                reason);
        varve.load(name, "shop,id,note,area\na,1,y,11\n", day(7));
        varve.apply(MODEL.formatted(name, "{name: size, was: area, type: integer}"), "--force");

        assertThat(job.get("warnings").toString()).contains("The source still says otherwise of note, area");
        assertThat(job.at("/correction/reason").asText()).isEqualTo(reason);
        assertThat(varve.versions(name, "id", columns))
                .containsExactly("10|x|2026-01-05", "12|null|2026-01-09", "11|y|9999-12-31");
        assertThat(varve.run("history", name, "a", 1).out())
                .containsSubsequence(
                        "corrected by token in job " + job.get("id"),
                        "= size: 12",
                        "reason: " + reason,
                        "started by a correction",
                        "~ size: 10 -> 12\n",
                        "started by the end of a correction",
                        "~ size: 12 -> 11  (stated 2026-01-07");

        varve.run("undo", job.get("id"));

        assertThat(varve.versions(name, "id", columns)).containsExactly("10|x|2026-01-07", "11|y|9999-12-31");
        assertThat(varve.run("jobs", job.get("id")).out()).contains("undone", "key shop = a, id = 1", reason);

        varve.run("forget", name, "a", 1);

        assertThat(varve.json("jobs", job.get("id")).toString()).doesNotContain(reason);
    }

    @Test
    void aCorrectionFlowsDownToAReaderWhoseOwnCorrectionsWin(VarveClient varve) {
        String input = Cities.entity(varve, "");
        String mart = fresh("mart");
        varve.apply("""
                sources: [{name: core, entities: {}}]
                entities:
                  - title: %s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: slim, source: core, from: %s}]
                """.formatted(mart, input));
        varve.load(input, "id,city\n1,Oslo\n", day(20));
        eventually().until(() -> !varve.rows(Cities.current(mart)).isEmpty());

        varve.run("correct", mart, 1, "--set", "city=Graz", "--from", day(8), "--to", day(25));
        varve.run("correct", input, 1, "--set", "city=Bern", "--from", day(5), "--to", day(10));

        eventually()
                .untilAsserted(() -> assertThat(varve.versions(mart, "id", "city, bg_validtotimestamp::date"))
                        .containsExactly("Oslo|2026-01-05", "Bern|2026-01-08", "Graz|2026-01-25", "Oslo|9999-12-31"));
        assertThat(varve.run("history", mart, 1).out())
                .contains("the import slim, from " + input)
                .doesNotContain("topic", "offset");
    }
}
