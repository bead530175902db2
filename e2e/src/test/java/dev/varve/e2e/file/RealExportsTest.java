package dev.varve.e2e.file;

import static dev.varve.e2e.file.FileEntities.CITY;
import static dev.varve.e2e.file.FileEntities.ID;
import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as database tools and spreadsheets write them, from the upload to the entity's table. */
@ExtendWith(SharedVarve.class)
class RealExportsTest {
    private static final String TEXT_KEY = "{name: id, key: true}, {name: city}";

    private final VarveClient varve;
    private final FileEntities entities;

    RealExportsTest(VarveClient varve) {
        this.varve = varve;
        this.entities = new FileEntities(varve);
    }

    @Test
    void joinsAndExpressionsSeeNullsAndTheJobSaysWhatWasSkipped() {
        String entity = entities.make(CITY + ", {name: note}", """
                joins: [{from: places.csv, as: place, left: place, right: code}], \
                mappings: {city: place.city, note: {expression: '`note`.fillna("none")'}}""");
        String places = "place=" + varve.file(".csv", "code|city\nNA|Windhoek\nNULL|Void\n(2 rows)\n");
        String shops = "id,place,note,unread\n--,-----,----,------\n1,NA,NULL,#REF!\n2,NULL,\"NULL\",\n";

        JsonNode job = varve.load(entity, shops, day(1), "--with", places);

        assertThat(entities.current(entity, "id, city, note")).containsExactly("1|Windhoek|none", "2|null|NULL");
        assertThat(job.path("warnings").toString()).contains("underline in line 2", "'(2 rows)' in line 4");
        Path spoilt = varve.file(".csv", "id,place,note\n1,#N/A,\n2,NA,#VALUE!\n3,4.00638E+12,\n");
        assertThat(varve.refusal("load", entity, spoilt, "--with", places))
                .contains("3 bad rows", "'#N/A'", "'#VALUE!'", "'4.00638E+12'");
    }

    @Test
    void theKeyTellsAMemberCalledTotalFromTotalsAndANoteFromARow() {
        String entity = entities.make("{name: id, type: integer, key: true}, {name: name}", "mappings: {id: supplier}");

        varve.load(entity, "name,supplier\nEni,1\nShell,2\nTotal,3\n,\nPrices without tax,\n", day(1));

        assertThat(entities.current(entity, "id, name")).containsExactly("1|Eni", "2|Shell", "3|Total");
    }

    @ParameterizedTest
    @ValueSource(strings = {"integer", "decimal", "text"})
    void aRoundedKeyIsRejectedAndDeletesNothing(String type) {
        String entity = entities.make(
                "{name: id, key: true, type: " + type + "}, {name: city}", "bad_rows: reject, clear: true");
        varve.load(entity, "id,city\n4006381333931,Oslo\n1,Bern\n", day(1));

        JsonNode job = varve.load(entity, "id,city\n4.00638E+12,Rome\n1,Graz\n", day(2));

        assertThat(job.path("rejected").asInt()).isOne();
        assertThat(job.path("warnings").toString()).contains("No key was deleted", "line 2");
        assertThat(entities.current(entity, "id, city")).containsExactly("1|Graz", "4006381333931|Oslo");
    }

    @Test
    void deduplicationSortsNumbersAmongMarkersAndRefusesAnErrorCell() {
        String entity = entities.make(CITY, "deduplicate: {order_by: [revision desc]}");
        varve.load(entity, "id,city,revision\n1,a,NA\n1,b,9\n1,c,10\n1,d,NA\n", day(1));
        assertThat(entities.current(entity, "city")).containsExactly("c");
        assertThat(varve.refusal("load", entity, varve.file(".csv", "id,city,revision\n1,a,1\n1,b,#REF!\n")))
                .contains("line 3", "'#REF!'");
    }

    @Test
    void aStoredKeyThatReadsAsANullMarkerIsDeletedOnlyOnRequest() {
        String entity = entities.make(TEXT_KEY, "bad_rows: reject, clear: true");
        varve.load(entity, "id,city\nA,Oslo\n\"NULL\",Bern\n", day(1));
        String export = "id,city\nA,Oslo\nNULL,Bern\n";

        assertThat(varve.load(entity, export, day(2)).path("warnings").toString())
                .contains("null_values: []");
        assertThat(entities.current(entity, "id")).containsExactly("A", "NULL");

        varve.load(entity, export, day(3), "--force");
        assertThat(entities.current(entity, "id")).containsExactly("A");
    }

    @Test
    void aStoredKeyWithPaddingGetsASecondHistoryOnlyOnRequest() {
        String entity = entities.make(TEXT_KEY, "");
        varve.load(entity, "id,city\nA   ,Oslo\n", day(1));
        String aligned = "id  ,city  \n----,------\nA   ,Oslo  \n";

        assertThat(varve.refusal("load", entity, varve.file(".csv", aligned))).contains("'A   '", "--force");

        varve.load(entity, aligned, day(2), "--force");
        varve.load(entity, aligned, day(3));
        assertThat(entities.current(entity, "id")).containsExactly("A", "A   ");
    }

    @Test
    void anAdoptedTableMayComeFromADatabaseTool() {
        String entity = entities.make(ID + ", {name: city}", "");
        Path table = varve.file(".csv", """
                id,city,since,until
                1,NULL,2025-01-01,2025-03-01
                1,Rome,2025-03-01,NULL

                (2 rows affected)
                """);

        JsonNode job = varve.json("adopt", entity, table, "--valid-from", "since", "--valid-to", "until");

        assertThat(job.path("warnings").toString()).contains("(2 rows affected)");
        assertThat(entities.versions(entity, "city")).containsExactly("null", "Rome");
    }

    @Test
    void initSeesThroughAReportAndSaysWhatItTook() {
        Path file = varve.file(".csv", """
                Region,Sales,,Floors,Cost
                ,Home,Away,,
                ,EUR,EUR,,
                NA,1,NA,2,"12,50"
                EU,2,5,"2,4","0,99"
                AS,NULL,6,2,"3,10"

                (3 rows)
                """);
        String entity = file.getFileName().toString().replace(".csv", "");

        var written = varve.run("init", file);
        varve.apply(written.out());
        varve.run("load", entity, file);

        assertThat(written.text()).contains("line 1 to line 3 for the header", "'2,4' may be a list", "(3 rows)");
        assertThat(varve.rows("""
                        SELECT region, sales_home_eur + 1, sales_away_eur + 1, floors, cost
                        FROM cor.cor_en_%s_current ORDER BY 1""".formatted(entity)))
                .containsExactly("AS|null|7|2|3.1", "EU|3|6|2,4|0.99", "NA|2|null|2|12.5");
    }

    @Test
    void anErrorCellSpoilsNeitherTheGuessOfATypeNorAPreview() {
        Path file = varve.file(".csv", "id,city,size\n1,NULL,#N/A\n2,Bern,5\n");
        var written = varve.run("init", file);
        assertThat(written.out()).containsPattern("size.*integer");
        assertThat(written.text()).contains("In line 2, column size has the spreadsheet error '#N/A'");
        assertThat(varve.run("eval", "`city`.fillna('none')", file).out()).contains("none", "Bern");
    }
}
