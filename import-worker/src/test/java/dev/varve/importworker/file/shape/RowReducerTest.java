package dev.varve.importworker.file.shape;

import static dev.varve.importworker.file.TestImport.CITY;
import static dev.varve.importworker.file.TestImport.ID;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.file.AtEachFileBatchSize;
import dev.varve.importworker.file.TestImport;
import java.util.stream.IntStream;

class RowReducerTest {
    private static final String ADDRESS = "joins: [{from: addresses.csv, as: address, left: address_id, right: id}]";

    @AtEachFileBatchSize
    void distinctDropsEqualRowsAndOtherRepeatsAreBad(int size) {
        TestImport people = new TestImport(size, CITY, "distinct: true, bad_rows: reject")
                .load(1, "id,city,unused\n3,Oslo,a\n2,Rome,a\n1,Bern,a\n3,Oslo,a\n2,Rome,b\n");

        assertThat(people.staged()).containsExactly("3|Oslo", "KEPT 2", "1|Bern");
        assertThat(people.rejects())
                .containsExactly(
                        "sample, line 3|the key id '2' is repeated: in lines 3 and 6",
                        "sample, line 6|the key id '2' is repeated: in lines 3 and 6");
    }

    @AtEachFileBatchSize
    void deduplicationSortsByWhatAColumnHoldsAndRulesSeeOnlyWhatItKeeps(int size) {
        TestImport people = new TestImport(
                        size,
                        CITY,
                        "deduplicate: {order_by: [revision desc, changed desc]}",
                        "{name: no_tests, check: \"`city` != 'Test'\", action: fail}")
                .load(1, """
                id,city,revision,changed
                1,Test,9,25.03.2026
                1,Rome,10,25.03.2026
                1,Test,,25.03.2026
                1,Test,n/a,25.03.2026
                2,Test,1,25.03.2026
                2,Bern,1,01.04.2026
                2,Test,1,01.04.2026
                2,Test,1,31.03.2026
                """);

        assertThat(people.staged()).containsExactly("1|Rome", "2|Bern");
    }

    @AtEachFileBatchSize
    void ofEqualPartnersDeduplicationKeepsTheFirstWhateverRuleTheOtherBreaks(int size) {
        TestImport people = new TestImport(
                        size,
                        CITY,
                        ADDRESS + ", mappings: {city: address.city}, deduplicate: {order_by: [id]}",
                        "{name: known, check: '`city` != \"Void\"', action: reject}")
                .load(1, "id,address_id\n1,10\n", "id,city\n10,Oslo\n10,Void\n");

        assertThat(people.staged()).containsExactly("1|Oslo");
    }

    @AtEachFileBatchSize
    void anOlderRowDoesNotStandInForABadOne(int size) {
        TestImport sizes = new TestImport(
                        size,
                        ID + ", {name: size, type: integer}",
                        "bad_rows: reject, deduplicate: {order_by: [revision desc]}")
                .load(1, "id,size,revision\n1,10,1\n1,big,3\n");

        assertThat(sizes.staged()).containsExactly("KEPT 1");
    }

    @AtEachFileBatchSize
    void derivedPropertiesAndRulesSeeTheAggregates(int size) {
        TestImport orders =
                new TestImport(size, ID + """
                , {name: total, type: decimal}, {name: orders, type: integer}, {name: mean, type: decimal}, \
                {name: most, type: integer}, {name: since, type: date}, \
                {name: each, type: decimal, expression: "`total` / `orders`"}""", """
                mappings: {total: {column: amount, aggregate: sum}, orders: {column: code, aggregate: count}, \
                mean: {column: amount, aggregate: avg}, most: {expression: "`items` * 2", aggregate: max}, \
                since: {column: day, aggregate: min}}""", "{name: worthwhile, check: \"`total` > 0.25\", action: reject}");
        orders.load(1, """
                id,amount,code,items,day
                2,5,A,1,25.03.2026
                1,0.1,B,4,01.04.2026
                3,0.2,C,1,25.03.2026
                1,0.2,D,5,25.03.2026
                1,,,1,
                """);

        assertThat(orders.staged())
                .containsExactly("2|5|1|5|2|2026-03-25|5", "1|0.3|2|0.15|10|2026-03-25|0.15", "KEPT 3");
        assertThat(orders.batch("read, rejected")).isEqualTo("5|1");
    }

    @AtEachFileBatchSize
    void aLateRowSettlesTheFormOfAllBeforeIt(int size) {
        String ambiguous =
                IntStream.rangeClosed(1, 9).mapToObj(id -> id + ",03/04/2026\n").collect(joining());
        TestImport people =
                new TestImport(size, ID, "time: changed").load(1, "id,changed\n" + ambiguous + "1,03/25/2026\n");

        assertThat(people.staged("key, \"day\""))
                .hasSize(10)
                .startsWith("1|2026-03-04")
                .endsWith("9|2026-03-04", "1|2026-03-25");
    }
}
