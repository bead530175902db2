package dev.varve.importworker.file.shape;

import static dev.varve.importworker.file.TestImport.CITY;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.importworker.file.AtEachFileBatchSize;
import dev.varve.importworker.file.TestImport;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinedFilesTest {
    private static final String ADDRESS = "{from: addresses.csv, as: address, left: address_id, right: id}";
    private static final String OTHER = "joins: [{from: other.csv, as: other, left: kind, right: kind}]";

    @AtEachFileBatchSize
    void aLeftJoinKeepsRowsWithoutAPartnerAndNullMatchesNothing(int size) {
        TestImport people = new TestImport(size, CITY, "joins: [" + ADDRESS + "], mappings: {city: address.city}")
                .load(1, "id,address_id\n1,10.0\n2,99\n3,\n", "id,city\n10,Oslo\n,Void\n");

        assertThat(people.staged()).containsExactly("1|Oslo", "2|null", "3|null");
        assertThat(people.batch("warnings")).contains("address found no partner for 2 rows");
    }

    @AtEachFileBatchSize
    void aJoinThatMultipliesAKeyIsNamed(int size) {
        TestImport people = new TestImport(size, CITY, """
                mappings: {city: town.name}, \
                joins: [%s, {from: towns.csv, as: town, left: address.zip, right: zip}]""".formatted(ADDRESS));

        assertThatThrownBy(() -> people.load(
                        1, "id,address_id\n77,10\n", "id,zip\n10,2502\n", "zip,name\n2502,Biel\n2502,Bienne\n"))
                .hasMessageContainingAll("the join town", "key id '77'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode: merge                   | 20000 | would repeat the row's key
            deduplicate: {order_by: [id]} | 20000 | 400,000,000 rows, and the limit for these files is 1,000,000
            bad_rows: reject              | 200   | 40,000 rows, and the limit for these files is 10,000
            """)
    void aManyToManyJoinIsRefusedBeforeItsProductIsMade(String settings, int count, String cause) {
        TestImport people = new TestImport(1_000, CITY, OTHER + ", " + settings);
        String rows = IntStream.rangeClosed(1, count)
                .mapToObj(id -> id + ",Oslo,same\n")
                .collect(joining("", "id,city,kind\n", ""));

        assertThatThrownBy(() -> people.load(1, rows, rows))
                .hasMessageContainingAll(
                        "line 2 (key id '1'): the join other finds", "kind 'same'", cause, "unique in other");
    }

    @AtEachFileBatchSize
    void partnersMayBringKeysOfTheirOwn(int size) {
        TestImport people = new TestImport(size, CITY, OTHER + ", mappings: {id: other.id}")
                .load(1, "kind,city\na,Oslo\n", "id,kind\n1,a\n2,a\n");

        assertThat(people.staged()).containsExactly("1|Oslo", "2|Oslo");
        assertThat(people.batch("read")).isEqualTo("1");
    }

    @AtEachFileBatchSize
    void aFewRepeatedPartnersAreRejected(int size) {
        TestImport people = new TestImport(size, CITY, OTHER + ", bad_rows: reject, mappings: {city: other.city}")
                .load(1, "id,kind\n1,a\n2,b\n", "kind,city\na,Oslo\nb,Biel\nb,Bienne\n");

        assertThat(people.staged()).containsExactly("1|Oslo", "KEPT 2");
        assertThat(people.rejects()).hasSize(2).allMatch(reject -> reject.contains("other finds several partners"));
    }

    @AtEachFileBatchSize
    void partnersOfRowsThatAnInnerJoinLeavesOutDoNotCount(int size) {
        TestImport people = new TestImport(size, CITY, """
                mappings: {city: other.city}, joins: [{from: open.csv, as: open, left: id, right: id, type: inner}, \
                {from: other.csv, as: other, left: kind, right: kind}]""")
                .load(1, "id,kind\n1,a\n2,b\n", "id\n1\n", "kind,city\na,Oslo\nb,Biel\nb,Bienne\n");

        assertThat(people.staged()).containsExactly("1|Oslo");
    }
}
