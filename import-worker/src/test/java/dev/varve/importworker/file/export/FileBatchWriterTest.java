package dev.varve.importworker.file.export;

import static dev.varve.importworker.file.TestImport.CITY;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.importworker.file.AtEachFileBatchSize;
import dev.varve.importworker.file.TestImport;
import java.util.stream.IntStream;

class FileBatchWriterTest {
    @AtEachFileBatchSize
    void eachExportStoresAndListsOnlyItsDifferenceFromTheOneBefore(int size) {
        TestImport people = new TestImport(size, CITY, "clear: true, bad_rows: reject").load(1, export(1, 105, ""));
        assertThat(people.staged()).hasSize(105);
        assertThat(people.batch("scope")).isEqualTo(size < 10 ? "SOLE" : "LISTED");

        people.load(2, export(4, 105, "200,Bern\n2,Rome\n3,Graz\n3,Linz\n"));
        assertThat(people.staged()).containsExactly("ABSENT 1", "200|Bern", "2|Rome", "KEPT 3");
        assertThat(people.listed()).containsExactly("200", "2", "3", "1");
        assertThat(people.batch("scope")).isEqualTo("LISTED");

        people.load(3, export(3, 105, "200,Bern\n2,Rome\n1,Oslo\n"));
        assertThat(people.staged()).containsExactly("3|Oslo", "1|Oslo");
    }

    @AtEachFileBatchSize
    void anUnchangedRowIsListedIfAnotherFileCameBetween(int size) {
        TestImport people = new TestImport(size, CITY, "clear: true")
                .load(1, export(1, 100, ""))
                .load(2, false, "id,city\n7,Rome\n")
                .load(3, export(1, 100, ""));

        assertThat(people.staged()).isEmpty();
        assertThat(people.listed()).containsExactly("7");
    }

    @AtEachFileBatchSize
    void aLateExportStoresEveryRowAndReachesEveryKey(int size) {
        TestImport people = new TestImport(size, CITY, "clear: true")
                .load(5, export(1, 100, ""))
                .load(2, export(1, 100, ""));

        assertThat(people.staged()).hasSize(100);
        assertThat(people.batch("scope")).isEqualTo("ALL");
    }

    @AtEachFileBatchSize
    void anExportThatLooksCutOffIsRefusedUnlessMaxShrinkAllowsIt(int size) {
        TestImport people = new TestImport(size, CITY, "clear: true, max_shrink: 0.7").load(1, export(1, 400, ""));

        assertThatThrownBy(() -> people.load(2, export(1, 119, ""))).hasMessageContaining("over 70% fewer");
        assertThatThrownBy(() -> people.load(2, export(1001, 1120, "")))
                .hasMessageContaining("delete 400 of the 400 keys");
        assertThat(people.load(2, export(1, 120, "")).staged()).hasSize(280).allMatch(row -> row.startsWith("ABSENT"));
    }

    private static String export(int first, int last, String more) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> id + ",Oslo\n")
                .collect(joining("", "id,city\n", more));
    }
}
