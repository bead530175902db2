package dev.varve.e2e.file;

import static dev.varve.e2e.file.FileEntities.CITY;
import static dev.varve.e2e.harness.VarveClient.day;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The full exports of two imports into one entity. They are large enough to be stored as differences. */
@ExtendWith(SharedVarve.class)
class ExportsOfTwoImportsTest {
    private static final String WITH_KEY_1 = export(1, 110);
    private static final String WITHOUT_KEY_1 = export(2, 110);

    private final VarveClient varve;
    private final String entity = VarveClient.fresh("e");

    ExportsOfTwoImportsTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aKeyLivesWhileOneOfThemListsIt() {
        varve.apply(model("crm", "erp"));
        load("erp", WITH_KEY_1, 2);
        load("erp", WITHOUT_KEY_1, 3);
        JsonNode late = load("crm", WITH_KEY_1, 1);
        assertThat(deletesOfKey1()).isEmpty();
        load("crm", WITHOUT_KEY_1, 4);
        assertThat(deletesOfKey1()).containsExactly(date(4));
        varve.run("undo", late.path("id").asLong());
        assertThat(deletesOfKey1()).containsExactly(date(3));

        assertThat(varve.refusal("load", entity, varve.file(".csv", export(2, 50)), "--import", "erp"))
                .contains("delete 60 keys (a key stays as long as another import's export has it)");
    }

    @Test
    void aRemovalDeletesTheKeysThatOnlyThatImportKeptAlive() {
        varve.apply(model("crm", "erp"));
        load("crm", export(0, 110), 1);
        load("erp", WITH_KEY_1, 2);
        load("erp", WITHOUT_KEY_1, 3);
        varve.apply(model("crm", "erp").replace("name: crm", "name: sales"));
        assertThat(deletesOfKey1()).isEmpty();

        assertThat(varve.apply(model("erp")).text()).contains("marked deleted as of now");
        assertThat(new FileEntities(varve).current(entity, "id")).startsWith("0", "2");
        List<String> atRemoval = deletesOfKey1();
        assertThat(atRemoval).hasSize(1).doesNotContain(date(3));

        varve.apply(model("crm", "erp"));
        assertThat(deletesOfKey1()).isEqualTo(atRemoval);
        varve.run("check", entity);
    }

    @Test
    void theFirstReleasesDeletesStayUntilTheyAreReprocessed() {
        varve.apply(model("crm", "erp"));
        load("crm", WITH_KEY_1, 1);
        load("erp", WITH_KEY_1, 2);
        long job = load("erp", WITHOUT_KEY_1, 3).path("id").asLong();
        varve.database().execute("UPDATE stg.file_job SET ignores_listings = true WHERE job = " + job);
        varve.run("check", entity, "--repair");

        assertThat(varve.json("reprocess", entity, "--clears", "--dry-run").path("removed_keys"))
                .hasSize(1);
        load("erp", export(3, 110), 4);
        assertThat(deletesOfKey1()).containsExactly(date(3));

        assertThat(varve.json("reprocess", entity, "--clears").path("removed_keys"))
                .hasSize(1);
        assertThat(new FileEntities(varve).current(entity, "id")).hasSize(110);
        varve.run("check", entity);
    }

    private String model(String... imports) {
        return """
                sources: [{name: %1$s, files: {}}]
                entities: [{title: %1$s, properties: [%2$s], imports: [%3$s]}]
                """.formatted(
                entity,
                CITY,
                Stream.of(imports)
                        .map(name -> "{name: %1$s, source: %2$s, from: %1$s.csv, clear: true}".formatted(name, entity))
                        .collect(joining(", ")));
    }

    private JsonNode load(String importName, String csv, int day) {
        return varve.load(entity, csv, day(day), "--import", importName);
    }

    private List<String> deletesOfKey1() {
        return varve.rows("SELECT bg_validfromtimestamp FROM cor.cor_en_%s_result WHERE id = 1 AND bg_isdeleted"
                .formatted(entity));
    }

    private static String date(int day) {
        return day(day).toString().replace('T', ' ').replace("Z", "");
    }

    private static String export(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(id -> id + ",Oslo\n").collect(joining("", "id,city\n", ""));
    }
}
