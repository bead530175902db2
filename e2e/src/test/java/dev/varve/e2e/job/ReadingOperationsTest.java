package dev.varve.e2e.job;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** How imports that read entities are waited for, shown, halted and retried. Two layers read the entity {@code top}. */
@Tag("long")
@ExtendWith(SharedVarve.class)
class ReadingOperationsTest {
    private final VarveClient varve;
    private final String top = fresh("top");
    private final String middle = top + "_middle";
    private final String bottom = top + "_bottom";

    ReadingOperationsTest(VarveClient varve) {
        this.varve = varve;
        apply("city");
    }

    @AfterEach
    void deleteEntities() {
        List.of(bottom, middle, top).forEach(slug -> varve.run("delete", slug, "--force"));
    }

    @Test
    void aWaitCoversEachLayerAndEndsWithTheCauseAtAPausedOne() {
        varve.run("pause", middle);
        varve.load(top, "id,city\n1,Oslo\n", day(1));
        assertThat(varve.refusal("wait", bottom, "--timeout", 40)).contains("of " + middle, "varve resume " + middle);
        varve.run("wait", top, "--timeout", 40);

        varve.run("resume", middle);
        varve.run("wait", bottom, "--timeout", 40);
        assertThat(cities()).containsExactly("1|Oslo");
    }

    @Test
    void aBuildAndAnApplyAreFollowedThroughEachLayer(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve(top + ".csv"), "id,city\n1,Oslo\n");
        varve.run("build", folder, "--at", day(1));
        assertThat(cities()).containsExactly("1|Oslo");

        apply("{expression: '`city`.str.upper()'}");
        varve.run("wait", bottom, "--timeout", 40);
        assertThat(cities()).containsExactly("1|OSLO");

        varve.run("pause", bottom);
        varve.load(top, "id,city\n1,Rome\n", day(2));
        varve.run("wait", middle, "--timeout", 40);
        JsonNode job = varve.json("jobs", streamJob(bottom));
        assertThat(job.get("halt").asText()).isEqualTo("paused");
        assertThat(job.get("lag").asInt()).isOne();
        assertThat(varve.run("jobs", streamJob(bottom)).text())
                .contains("1 behind")
                .doesNotContain("topic", "event");
        assertThat(varve.get("/q/metrics").body())
                .containsPattern("varve_reading_lag_changes.entity=\"" + bottom + "\",import=\"main\",?} 1");
        assertThat(varve.refusal("reprocess", bottom)).contains("nothing to reprocess");
        assertThat(varve.refusal("resync", bottom)).contains("resync those");
        assertThat(varve.refusal("undo", streamJob(bottom))).contains("the entities that it reads");
    }

    @Test
    void aRefusedKeyKeepsItsHistoryUntilARetryOrAChangeOfItsInput() {
        varve.load(top, "id,city\n1,Oslo\n2,Graz\n3,Bern\n", day(1));
        varve.run("wait", bottom, "--timeout", 40);
        sql("ALTER TABLE cor.cor_en_%s ADD CONSTRAINT real CHECK (city <> 'Atlantis')");
        varve.load(top, "id,city\n1,Atlantis\n2,Atlantis\n3,Rome\n", day(2));
        assertThat(varve.run("wait", bottom, "--timeout", 40).text()).contains("2 rows rejected");
        assertThat(cities()).containsExactly("1|Oslo", "2|Graz", "3|Rome");
        assertThat(varve.run("rejects", middle).text()).contains("\"real\"", "varve retry " + middle);

        varve.load(top, "id,city\n2,Linz\n", day(2));
        assertThat(varve.run("wait", bottom, "--timeout", 40).text()).contains("1 row rejected");
        assertThat(varve.run("retry", middle).text()).contains("still rejected: 1");

        sql("ALTER TABLE cor.cor_en_%s DROP CONSTRAINT real");
        assertThat(varve.run("retry", middle).text()).contains("still rejected: 0");
        varve.run("wait", bottom, "--timeout", 40, "--strict");
        assertThat(cities()).containsExactly("1|Atlantis", "2|Linz", "3|Rome");
    }

    @Test
    void aForeignKeyHoldsBackAnUndoAndAForgetUntilItIsGone() {
        varve.load(top, "id,city\n1,Oslo\n2,Graz\n", day(1));
        JsonNode moved = varve.load(top, "id,city\n1,Rome\n2,Linz\n", day(2));
        varve.run("wait", bottom, "--timeout", 40);
        sql("""
                CREATE TABLE public.%1$s (sk bigint PRIMARY KEY REFERENCES cor.cor_en_%1$s);
                INSERT INTO public.%1$s SELECT %1$s_sk FROM cor.cor_en_%1$s WHERE city IN ('Rome', 'Graz')""");

        varve.run("undo", moved.get("id"));
        varve.run("wait", bottom, "--timeout", 40);
        assertThat(cities()).containsExactly("1|Rome", "2|Graz");
        assertThat(varve.run("rejects", middle).text()).contains("foreign key");

        varve.run("forget", top, 2);
        assertThat(varve.refusal("wait", bottom, "--timeout", 40)).contains("of " + middle, "stopped", "foreign key");

        assertThat(varve.refusal("retry", middle)).contains("is halted", "job " + streamJob(middle));

        sql("DROP TABLE public.%s");
        varve.run("resume", middle);
        varve.run("retry", middle);
        varve.run("wait", bottom, "--timeout", 40, "--strict");
        assertThat(varve.versions(bottom, "id", "id, city")).containsExactly("1|Oslo");
    }

    @Test
    void aTableThatRefusesEveryRowStopsTheImportUntilTheNextModel() {
        varve.load(top, "id,city\n1,Oslo\n", day(1));
        varve.run("wait", bottom, "--timeout", 40);
        sql("ALTER TABLE cor.cor_en_%s ADD CONSTRAINT closed CHECK (false) NOT VALID");
        varve.load(top, "id,city\n1,Rome\n", day(2));
        assertThat(varve.refusal("wait", bottom, "--timeout", 40)).contains("stopped", "closed", "Nothing is lost");

        sql("ALTER TABLE cor.cor_en_%s DROP CONSTRAINT closed");
        varve.apply("sources: [{name: %s_other, files: {}}]".formatted(top));
        varve.run("wait", bottom, "--timeout", 40);
        assertThat(cities()).containsExactly("1|Rome");
    }

    private void apply(String mappingOfCity) {
        varve.apply("""
                sources: [{name: %1$s, entities: {}}, {name: %1$s_files, files: {}}]
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: main, source: %1$s_files, from: %1$s.csv}]
                  - title: %2$s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: main, source: %1$s, from: %1$s, mappings: {city: %4$s}}]
                  - title: %3$s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: main, source: %1$s, from: %2$s}]
                """.formatted(top, middle, bottom, mappingOfCity), "--force");
    }

    /** The statements name the middle entity. */
    private void sql(String statements) {
        varve.database().execute(statements.formatted(middle));
    }

    private List<String> cities() {
        return varve.rows("SELECT id, city FROM cor.cor_en_%s_current ORDER BY id".formatted(bottom));
    }

    private String streamJob(String slug) {
        return varve.rows("SELECT id FROM model.job WHERE kind = 'STREAM' AND entity = '" + slug + "'")
                .get(0);
    }
}
