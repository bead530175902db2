package dev.varve.e2e.file;

import static dev.varve.e2e.file.FileEntities.CITY;
import static dev.varve.e2e.file.FileEntities.ID;
import static dev.varve.e2e.harness.VarveClient.day;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A file's way into its table: bad rows, the forms of columns, and exports that are stored as differences. */
@ExtendWith(SharedVarve.class)
class FileLoadTest {
    private final VarveClient varve;
    private final FileEntities entities;

    FileLoadTest(VarveClient varve) {
        this.varve = varve;
        this.entities = new FileEntities(varve);
    }

    @Test
    void aBadFileNamesItsFirstBadRowsAndChangesNothing() {
        String entity = entities.make(CITY, "");
        varve.load(entity, "id,city\n1,Oslo\n", day(1));

        String bad = "id,city\n1,Rome\nseven,Bern\n,Graz\n7,Linz\n07,Wels\n8,Biel,CH\n9\n";
        assertThat(varve.refusal("load", entity, varve.file(".csv", bad)))
                .contains(
                        "6 bad rows",
                        "line 3: column id: 'seven'",
                        "line 4: the key id has no value",
                        "line 5: the key id '7' is repeated: in lines 5 and 6",
                        "line 7: the row has 3 cells instead of 2",
                        "and 1 more");
        assertThat(varve.refusal("load", entity, varve.file(".csv", "id,citty\n1,Rome\n")))
                .contains("no column 'city'", "Did you mean 'citty'?");
        assertThat(entities.versions(entity, "id, city")).containsExactly("1|Oslo");
    }

    @Test
    void rejectedRowsAreKeptAndAreNoDeletes() {
        String entity = entities.make(
                ID + ", {name: size, type: integer}", "bad_rows: reject, mappings: {size: {column: [size, groesse]}}");
        varve.load(entity, "id,groesse\n1,10\n2,20\n3,30\n4,40\n", day(1));
        String second = "id,size\n1,11.0\n2,big\n3,31\n3,32\n,50\n";
        varve.load(entity, second, day(2), "--clear", "--dry-run");
        assertThat(varve.json("rejects", entity)).isEmpty();

        JsonNode job = varve.load(entity, second, day(2), "--clear");

        assertThat(job.path("rejected").asInt()).isEqualTo(4);
        assertThat(varve.json("rejects", entity)).hasSize(4).anySatisfy(reject -> {
            assertThat(reject.path("position").asText()).endsWith("line 3");
            assertThat(reject.path("data").toString()).contains("big");
        });
        assertThat(entities.current(entity, "id, size")).containsExactly("1|11", "2|20", "3|30");
    }

    @Test
    void theLastRowOfALongFileDecidesTheFormOfTheFirst() {
        String entity = entities.make(ID + ", {name: since, type: date}, {name: price, type: decimal}", "");
        String rows = IntStream.rangeClosed(1, 12_000)
                .mapToObj(id -> id + ";03/04/2026;1.250\n")
                .collect(Collectors.joining("", "id;since;price\n", ""));
        assertThat(varve.refusal("load", entity, varve.file(".csv", rows))).contains("line 2", "date_format");

        JsonNode job = varve.load(entity, rows + "0;03/25/2026;0,5\n", day(1));

        assertThat(job.path("read").asInt()).isEqualTo(12_001);
        assertThat(entities.current(entity, "since, price")).startsWith("2026-03-25|0.5", "2026-03-04|1250");
    }

    @Test
    void largeExportsStoreOnlyTheirDifferences() {
        String entity = entities.make("{name: id, type: integer, key: true}, {name: city}", "clear: true");
        varve.load(entity, export(1, 30_000, 0), day(1));
        varve.load(entity, export(11, 30_005, 1000), day(2));
        varve.run("forget", entity, 2000);
        varve.load(entity, export(6, 30_005, 1500), day(3));

        assertThat(varve.rows(
                        "SELECT count(*), count(*) FILTER (WHERE city = 'Rome'), min(id) FROM cor.cor_en_%s_current"
                                .formatted(entity)))
                .containsExactly("29999|20|6");
        String id = varve.rows("SELECT id FROM stg.entity WHERE slug = '" + entity + "'")
                .get(0);
        // Gone, new and moved; then back, moved and moved back. Each lacks the forgotten key.
        assertThat(varve.rows("SELECT count(*) FROM stg.observation_" + id + " GROUP BY batch ORDER BY batch"))
                .containsExactly("29999", String.valueOf(10 + 5 + 29), String.valueOf(5 + 10 + 19));
        varve.run("check", entity);
    }

    private static String export(int first, int last, int everyMoved) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> id + (everyMoved > 0 && id % everyMoved == 0 ? ",Rome" : ",Oslo"))
                .collect(joining("\n", "id,city\n", "\n"));
    }

    @Test
    void settingsDecideWhatAFileLeavesOpen() {
        String entity = entities.make(
                CITY + ", {name: since, type: date}, {name: price, type: decimal}",
                "",
                "",
                "delimiter: '~', decimal: ',', date_format: '%m/%d/%y'");
        varve.load(entity, "id~city~since~price\n1~Oslo~03/04/26~1,250\n", day(1));
        assertThat(entities.current(entity, "since, price")).containsExactly("2026-03-04|1.25");
    }

    @Test
    void distinctComparesColumnsThatAreNotLoadedToo() {
        String entity = entities.make(CITY, "distinct: true");
        varve.load(entity, "id,city,note\n1,Oslo,a\n2,Bern,\n1,Oslo,a\n", day(1));
        assertThat(entities.current(entity, "id")).containsExactly("1", "2");
        assertThat(varve.refusal("load", entity, varve.file(".csv", "id,city,note\n1,Oslo,a\n1,Oslo,b\n")))
                .contains("repeated");
    }

    @Test
    void aTimeColumnBringsItsOwnHistory() {
        String entity = entities.make(CITY, "time: changed");
        varve.load(entity, "id,city,changed\n1,Rome,2026-01-09\n1,Oslo,2026-01-01\n1,Bern,2026-01-05\n", day(20));
        assertThat(entities.versions(entity, "city, bg_validtotimestamp::date"))
                .containsExactly("Oslo|2026-01-05", "Bern|2026-01-09", "Rome|9999-12-31");

        String bad = "id,city,changed\n1,Graz,2026-02-01\n1,Linz,2026-02-01\n2,Biel,\n3,Wels,1899-01-01\n";
        assertThat(varve.refusal("load", entity, varve.file(".csv", bad)))
                .contains("repeated at one time", "line 4: column changed", "line 5: column changed");
    }

    @Test
    void aTimeColumnMayCountSince1970() {
        String entity = entities.make(CITY, "time: {column: changed, unit: ms}");
        varve.load(entity, "id,city,changed\n1,Oslo,1767225600000\n1,Bern,1767312000500\n", day(20));
        assertThat(entities.versions(entity, "bg_validfromtimestamp")).endsWith("2026-01-02 00:00:00.5");
    }

    @Test
    void rulesWarnRejectAndFail() {
        String entity = entities.make(CITY, "", """
                {name: capital, check: "`city` == `city`.str.title()", action: warn}, \
                {name: long_enough, check: "`city`.str.len() > 2", action: reject}, \
                {name: no_tests, check: "`city` != 'Test'", action: fail}""", "");

        JsonNode job = varve.load(entity, "id,city\n1,Oslo\n2,bern\n3,x\n", day(1));

        assertThat(job.path("rejected").asInt()).isOne();
        assertThat(job.path("warnings").toString()).contains("Loaded 1 row that broke capital", "long_enough");
        assertThat(varve.refusal("load", entity, varve.file(".csv", "id,city\n4,graz\n5,Test\n")))
                .contains("line 3", "no_tests");
        assertThat(entities.current(entity, "id")).containsExactly("1", "2");
        assertThat(varve.rows("SELECT city, bg_errorcount FROM cls.cls_en_" + entity + "_dataqualityerror ORDER BY 2"))
                .containsExactly("bern|1", "x|2");
    }
}
