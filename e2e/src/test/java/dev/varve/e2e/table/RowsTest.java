package dev.varve.e2e.table;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code varve rows}, whose answers as known at an earlier time must be those that it gave then. */
@ExtendWith(SharedVarve.class)
class RowsTest {
    private final VarveClient varve;
    private final String name = fresh("r");

    /** By clock time, what was answered then for each of some times. */
    private final Map<String, List<String>> answered = new LinkedHashMap<>();

    RowsTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void whatWasAnsweredOutlastsLateFilesUndosAndChangesOfTheModel() {
        String before = clock();
        String keys = "{name: region, key: true}, {name: id, type: integer, key: true}, ";
        varve.apply(model("", keys + "{name: city}, {name: size, type: decimal, scd: 1}"));
        note();
        varve.load(
                name,
                "region,id,city,size\nb,10,Oslo,1.50\nb,9,=1+1,\na|\\,1,\"x,\"\"y\"\"\tz\",-2\n",
                day(2),
                "--clear");
        String first = note();
        JsonNode wrong = varve.load(name, "region,id,city,size\nb,10,Olso,3\nb,9,Graz,4\n", day(4), "--clear");
        note();
        varve.load(name, "region,id,city,size\nb,11,Lima,5\n", Instant.parse("2999-01-01T00:00:00Z"), "--no-clear");
        varve.run("undo", wrong.get("id"));
        note();
        varve.apply(model("", keys + "{name: town, was: city, scd: 1}, {name: zip}"), "--force");
        note();

        answered.forEach(
                (clock, answers) -> assertThat(answers(clock)).as(clock).isEqualTo(answers));
        assertThat(varve.run("rows", name, "--known-at", first).out())
                .isEqualTo("region,id,city,size\na|\\,1,\"x,\"\"y\"\"\tz\",-2\nb,9,'=1+1,\nb,10,Oslo,1.5\n");
        String page = "/api/entities/" + name + "/rows?limit=1&known_at=" + first;
        assertThat(varve.get(page + "&after=b%7C9").body()).contains("Oslo");
        assertThat(varve.get(page + "&q=OSL&filter=size&test=at_least&value=1").body())
                .contains("Oslo");
        assertThat(varve.run("rows", name, "--known-at", before).err()).contains("did not exist yet");
        assertThat(varve.refusal("rows", name, "--known-at", "2999-01-01")).contains("will know");
        assertThat(varve.refusal("rows", name, "--at", "")).contains("--at: ");

        varve.run("forget", name, "b", "10");
        assertThat(varve.json("rows", name, "--known-at", first).findValuesAsText("id"))
                .containsExactly("1", "9");
        varve.apply(model("", "{name: town, key: true}"), "--force");
        assertThat(varve.refusal("rows", name, "--known-at", first)).contains("can't know", "new business key");
    }

    @Test
    void aFactCountsFromItsEffectiveTimeAndIsCurrentBeforeIt() {
        varve.apply(model("effective: sold, scd: 1,", """
                {name: id, type: integer, key: true}, {name: sold, type: timestamp}, {name: paid, type: boolean}"""));
        varve.load(name, "id,sold,paid\n1,1899-01-01 08:00:00.5,yes\n2,,no\n3,2998-01-01,\n", day(4));
        String then = note();
        varve.load(name, "id,sold,paid\n2,2026-01-01,yes\n", day(5), "--no-clear");

        assertThat(answers(then)).isEqualTo(answered.get(then));
        assertThat(varve.json("rows", name, "--known-at", then).findValuesAsText("id"))
                .containsExactly("1", "2", "3");
        assertThat(varve.json("rows", name, "--known-at", then, "--at", day(3)).findValuesAsText("id"))
                .containsExactly("1");
    }

    @Test
    void aReaderWarnsOfAForgetAboveItAndATimeWithoutARecordIsRefused() {
        String mart = fresh("mart");
        varve.apply("""
                sources: [{name: core, entities: {}}]
                entities:
                  - {title: %s, properties: [{name: id, key: true}, {name: city}]}
                  - title: %s
                    properties: [{name: id, key: true}, {name: city}]
                    imports: [{name: all, source: core, from: %1$s}]
                """.formatted(name, mart));
        varve.load(name, "id,city\n1,Olso\n2,Graz\n", day(1));
        awaitRows(mart, "id,city\n1,Olso\n2,Graz\n");
        String then = clock();
        varve.run("correct", name, "1", "--set", "city=Oslo", "--from", day(1));
        varve.run("forget", name, "2");
        awaitRows(mart, "id,city\n1,Oslo\n");

        assertThat(varve.run("rows", name, "--at", day(2), "--known-at", clock())
                        .text())
                .isEqualTo("id,city\n1,Oslo\n");
        CommandResult answer = varve.run("rows", mart, "--at", day(2), "--known-at", then);
        assertThat(answer.out()).isEqualTo("id,city\n1,Olso\n");
        assertThat(answer.err()).contains("has since been forgotten");

        // This is what the upgrade leaves for an entity of the first release.
        varve.database().execute("""
                INSERT INTO cor.table_state SELECT id, '-infinity', 0, 0, 'UNRECORDED' FROM stg.entity WHERE slug = '%s'""".formatted(name));
        assertThat(varve.refusal("rows", name, "--known-at", "2020-01-01"))
                .contains("did not record it", "The next time");
    }

    private void awaitRows(String entity, String csv) {
        VarveClient.eventually()
                .untilAsserted(() -> assertThat(
                                varve.run("rows", entity, "--at", day(2)).out())
                        .isEqualTo(csv));
    }

    private String note() {
        String clock = clock();
        answered.put(clock, answers(""));
        return clock;
    }

    private List<String> answers(String knownAt) {
        return Stream.of("", "1899-06-01", day(1), day(2), day(4), "9999-12-31")
                .map(at -> varve.get("/api/entities/%s/rows/all?at=%s&known_at=%s".formatted(name, at, knownAt)))
                .peek(answer ->
                        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200))
                .map(HttpResponse::body)
                .toList();
    }

    private String clock() {
        return varve.rows("SELECT replace((clock_timestamp() AT TIME ZONE 'UTC')::text, ' ', 'T')")
                .get(0);
    }

    private String model(String settings, String properties) {
        return "entities: [{title: %s, %s properties: [%s]}]".formatted(name, settings, properties);
    }
}
