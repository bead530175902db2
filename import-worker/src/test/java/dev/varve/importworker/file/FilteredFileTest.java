package dev.varve.importworker.file;

import static dev.varve.importworker.file.TestImport.CITY;
import static dev.varve.importworker.file.TestImport.DEFAULT_SIZES;
import static dev.varve.importworker.file.TestImport.ID;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.protocol.message.ImportPreview;
import java.time.Duration;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FilteredFileTest {
    private static final String OPEN = "where: '`status` != \"closed\"'";
    private static final String HEADER = "id,city,status\n";

    @AtEachFileBatchSize
    void aKeyIsMarkedOnlyIfAllItsRowsFailAndTheirFaultsDontCount(int size) {
        TestImport people =
                new TestImport(size, CITY + ", {name: age, type: integer}", OPEN + ", bad_rows: reject").load(1, """
                        id,city,status,age
                        1,Oslo,closed,1
                        1,Rome,open,1
                        2,Graz,closed,old
                        2,Linz,closed,2
                        x,Bern,closed,3
                        4,Lyon,open,old
                        4,Nice,closed,4
                        """);

        assertThat(people.staged()).containsExactly("1|Rome|1", "KEPT 4", "FILTERED 2");
        assertThat(people.batch("read, rejected")).isEqualTo("7|1");
    }

    @Test
    void itComesBeforeDeduplicationAndAggregation() {
        String file = "id,total,paid\n1,5,TRUE\n1,9,false\n1,7,1\n2,3,no\n";
        String totals = ID + ", {name: total, type: integer}";
        String paid = "where: '`paid` == True', ";

        assertThat(new TestImport(DEFAULT_SIZES, totals, paid + "deduplicate: {order_by: [total desc]}")
                        .load(1, file)
                        .staged())
                .containsExactly("1|7", "FILTERED 2");
        assertThat(new TestImport(DEFAULT_SIZES, totals, paid + "mappings: {total: {column: total, aggregate: sum}}")
                        .load(1, file)
                        .staged())
                .containsExactly("1|12", "FILTERED 2");
    }

    @Test
    void itPicksOneOfAJoinsPartners() {
        TestImport people = new TestImport(DEFAULT_SIZES, CITY, """
                        joins: [{from: a.csv, as: a, left: id, right: person}], mappings: {city: a.city},
                        where: '`a.kind` == "home"'""")
                .load(1, "id\n1\n2\n3\n", "person,kind,city\n1,work,Oslo\n1,home,Rome\n2,work,Graz\n");

        assertThat(people.staged()).containsExactly("1|Rome", "FILTERED 2", "FILTERED 3");
    }

    @Test
    void aFailingRowHasItsOwnTimeButNeedsNone() {
        TestImport people = new TestImport(DEFAULT_SIZES, CITY, OPEN + ", time: at").load(9, """
                id,city,status,at
                1,Oslo,closed,2026-01-03
                1,Oslo,open,2026-01-02
                2,Rome,closed,
                2,Rome,open,2026-01-02
                3,Bern,closed,
                """);

        assertThat(people.staged("key, kind, coalesce(day::text, '')"))
                .containsExactly("1|1|2026-01-02", "2|1|2026-01-02", "1|7|2026-01-03", "3|7|");
    }

    @Test
    void aFilterThatCantBeEvaluatedFailsTheJobAndOneThatNoRowPassesWarns() {
        TestImport people = new TestImport(DEFAULT_SIZES, CITY, "where: '`status` > 5'");

        assertThatThrownBy(() -> people.load(1, HEADER + "1,Oslo,open\n"))
                .hasMessageContainingAll("line 2", "`where`: 'open' is not a number");
        assertThatThrownBy(() -> people.load(1, "id,city\n1,Oslo\n")).hasMessageContaining("status");
        assertThat(people.load(1, HEADER + "1,Oslo,4\n").batch("warnings")).contains("No row of sample passes");
        assertThat(people.load(2, HEADER + "1,Oslo,4\n2,Rome,10\n").batch("warnings"))
                .isEqualTo("{}");
    }

    @Test
    void theGuardCountsHeldKeysAndAChainStoresOnlyChangedVerdicts() {
        TestImport people =
                new TestImport(DEFAULT_SIZES, CITY, OPEN + ", clear: true").load(1, export(1_000, id -> id > 800));

        assertThatThrownBy(() -> people.load(2, export(960, id -> id > 800)))
                .hasMessageContaining("The file has 160 keys, and its import held 200");
        assertThat(people.load(2, export(1_000, id -> id > 990 || id == 1)).staged())
                .hasSize(191)
                .startsWith("1|Oslo", "FILTERED 801");
    }

    @Test
    void aPreviewShowsWhatItLeavesOut() {
        ImportPreview.Result result = new TestImport(DEFAULT_SIZES, CITY, OPEN)
                .preview(Duration.ofSeconds(5), HEADER + "1,Oslo,closed\n2,Rome,open\n,Bern,closed\n")
                .result();

        assertThat(result.rows())
                .map(row -> row.place() + " " + row.fate() + " " + row.reason())
                .containsExactly(
                        "line 2 FILTERED the key '1'", "line 3 LOADS null", "line 4 FILTERED a row without a key");
        assertThat(result.filtered()).isEqualTo(2);
    }

    private static String export(int rows, IntPredicate open) {
        return IntStream.rangeClosed(1, rows)
                .mapToObj(id -> id + ",Oslo," + (open.test(id) ? "open\n" : "closed\n"))
                .collect(joining("", HEADER, ""));
    }
}
