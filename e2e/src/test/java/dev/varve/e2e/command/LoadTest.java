package dev.varve.e2e.command;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The options and the output of the commands that load files. */
@ExtendWith(SharedVarve.class)
class LoadTest {
    @TempDir
    Path folder;

    @Test
    void filesBecomeAHistoryThatNamesThem(VarveClient varve) throws IOException {
        String name = Cities.entity(varve, "");
        Path first = write("cities_2026-01-01.csv", "id,city\n2,Bern\n7,Oslo\n");
        Path second = write("2026-01-05T083000Z.csv", "id,city\n7,Bodø\n");

        JsonNode jobs = varve.json("load", name, second, first, "--at", "name", "--clear");

        assertThat(jobs.findValuesAsText("at")).containsExactly("2026-01-05T08:30:00Z", "2026-01-01T00:00:00Z");
        assertThat(varve.run("history", name, "007").out())
                .containsSubsequence(
                        "id = 7: 2 versions",
                        "job " + jobs.get(1).get("id") + ", cities_2026-01-01.csv, line 3",
                        "+ city: Oslo",
                        "2026-01-05 08:30:00 to 9999-12-31",
                        "~ city: Oslo -> Bodø");
        assertThat(varve.json("history", name, 2).at("/versions/1/deleted").asBoolean())
                .isTrue();
        assertThat(varve.run("load", name, first).err())
                .contains("loaded before, by job " + jobs.get(1).get("id"));
        eventually()
                .untilAsserted(() -> assertThat(
                                varve.rows(
                                        "SELECT name FROM model.upload WHERE name IN ('cities_2026-01-01.csv', '2026-01-05T083000Z.csv')"))
                        .isEmpty());
    }

    @Test
    void severalFilesStopAtTheFirstThatFails(VarveClient varve) throws IOException {
        String name = Cities.entity(varve, "");
        Path good = write("2026-01-01.csv", "id,city\n1,Oslo\n");
        Path bad = write("2026-01-02.csv", "id,city\none,Rome\n");
        Path undated = write("later.csv", "id,city\n1,Graz\n");

        assertThat(varve.refusal("load", name, good, undated, "--at", "name")).contains("later.csv", "no date");
        assertThat(varve.rows(Cities.current(name))).isEmpty();

        CommandResult outcome = varve.attempt("load", name, good, bad, undated, "--json");
        assertThat(outcome.status()).isOne();
        assertThat(outcome.json().findValuesAsText("state")).containsExactly("succeeded", "failed");
        assertThat(outcome.err()).contains("'one'", "Stopped before " + undated);
        assertThat(varve.rows(Cities.current(name))).containsExactly("1|Oslo");
    }

    @Test
    void theImportIsChosenAndItsSettingsOverridden(VarveClient varve) throws IOException {
        String name = Cities.entity(varve, """
                imports: [{name: north, source: uploads, from: north.csv, clear: true},
                      {name: south, source: uploads, from: south.csv,
                       joins: [{from: zones.csv, as: zone, left: id, right: id}]}]""");
        Path other = write("other.csv", "id,city\n2,Bodø\n");

        assertThat(varve.refusal("load", name, other)).contains("--import: north, south");
        assertThat(varve.refusal("load", name, other, "--import", "south")).contains("--with zone=FILE");
        assertThat(varve.refusal("load", name, other, "--import", "north", "--mode", "update"))
                .contains("clear");

        varve.run("load", name, write("north.csv", "id,city\n1,Oslo\n"));
        varve.run("load", name, other, "--import", "north", "--no-clear");
        assertThat(varve.rows(Cities.current(name))).containsExactly("1|Oslo", "2|Bodø");
    }

    @Test
    void aBuildLoadsParentsFirstAtOneTime(VarveClient varve) throws IOException {
        String child = fresh("child");
        String parent = fresh("parent");
        varve.apply("""
                sources: [{name: uploads, files: {}}]
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    relationships: [{to: %2$s, via: [id]}]
                    imports:
                      - name: main
                        source: uploads
                        from: %1$s.csv
                        joins: [{from: places.csv, as: place, left: id, right: id}]
                        mappings: {city: place.city}
                  - title: %2$s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: main, source: uploads, from: %2$s.csv}]
                """.formatted(child, parent));
        write(child + ".csv", "id\n1\n");
        write(parent + ".csv", "id,city\n1,Oslo\n");
        assertThat(varve.refusal("build", folder)).contains("places.csv", "Nothing was loaded");

        write("places.csv", "id,city\n1,Rome\n");
        JsonNode jobs = varve.json("build", folder);

        assertThat(jobs.findValuesAsText("entity")).containsExactly(parent, child);
        assertThat(jobs.get(1).get("at")).isEqualTo(jobs.get(0).get("at"));
        assertThat(varve.rows("SELECT city, " + parent + "_sk FROM cor.cor_en_" + child + "_current"))
                .containsExactly("Rome|1");
    }

    @Test
    void aPreviewIsCutForPeopleAndWholeAsJson(VarveClient varve) {
        String name = Cities.entity(varve, "");
        String padding = "x".repeat(300); // several chunks of upload
        varve.load(
                name,
                IntStream.range(0, 5200)
                        .mapToObj(id -> id + "," + padding + "\n")
                        .collect(joining("", "id,city\n", "")),
                day(1));

        CommandResult cut = varve.run("preview", name, "--limit", 3);
        assertThat(cut.out().lines()).hasSize(4);
        assertThat(cut.err()).contains("first 3", "--limit");
        assertThat(varve.json("preview", name).findValuesAsText("id"))
                .hasSize(5200)
                .doesNotHaveDuplicates();
    }

    @Test
    void initWritesAModelThatLoadsAndEvalTriesItsColumns(VarveClient varve) throws IOException {
        String name = fresh("shop");
        Path file = write(name + ".csv", "id,zip,xmin,Price,price\n1,00420,a,1.5,x\n2,8000,b,2,y\n");

        varve.apply(varve.run("init", file).out());
        varve.run("load", name, file);
        assertThat(varve.rows("SELECT id, zip, xmin_2, price, price_2 FROM cor.cor_en_" + name + "_current ORDER BY 1"))
                .containsExactly("1|00420|a|1.5|x", "2|8000|b|2|y");

        assertThat(varve.json("eval", "`ZIP`.str.slice(stop=2)", file).findValuesAsText("value"))
                .containsExactly("00", "80");
        assertThat(varve.refusal("eval", "`xmin`.round(2)", file)).contains("'a' is not a number", "fails on 2 rows");
        assertThat(varve.refusal("eval", "`zap`", file)).contains("Did you mean 'zip'?");
    }

    private Path write(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }
}
