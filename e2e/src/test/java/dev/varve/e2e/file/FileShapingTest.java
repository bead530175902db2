package dev.varve.e2e.file;

import static dev.varve.e2e.file.FileEntities.CITY;
import static dev.varve.e2e.file.FileEntities.ID;
import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Joins, deduplication and aggregation. */
@ExtendWith(SharedVarve.class)
class FileShapingTest {
    private static final String ADDRESS = "{from: addresses.csv, as: address, left: address_id, right: id}";

    private final VarveClient varve;
    private final FileEntities entities;

    FileShapingTest(VarveClient varve) {
        this.varve = varve;
        this.entities = new FileEntities(varve);
    }

    @Test
    void aLeftJoinKeepsRowsWithoutAPartnerAndNullMatchesNothing() {
        String entity = entities.make(CITY, "joins: [" + ADDRESS + "], mappings: {city: address.city}");

        JsonNode job = varve.load(
                entity, "id,address_id\n1,10.0\n2,99\n3,\n", day(1), with("address", "id,city\n10,Oslo\n,Void\n"));

        assertThat(entities.current(entity, "id, city")).containsExactly("1|Oslo", "2|null", "3|null");
        assertThat(job.path("warnings").toString()).contains("address found no partner for 2 rows");
    }

    @Test
    void joinsAreChainedAndEachFileHasItsOwnKindAndForms() {
        String entity = entities.make(ID + ", {name: rate, type: decimal}", """
                mappings: {rate: tax.rate}, joins: [%s, \
                {from: taxes.jsonl, as: tax, left: [address.country, year], right: [country, year], type: inner}]""".formatted(ADDRESS));

        JsonNode job = varve.load(
                entity,
                "id,address_id,year\n3,10,2026\n2,11,2026\n1,10,2025\n4,12,2026\n",
                day(1),
                with("address", "Addresses\nID;Country\n10;NO\n11;CH\n"),
                with("tax", """
                        {"country": "NO", "year": 2025, "rate": 1.125}
                        {"country": "NO", "year": 2026, "rate": 1.250}
                        {"country": "CH", "year": 2025, "rate": 1.081}
                        """));

        assertThat(job.path("read").asInt()).isEqualTo(4);
        assertThat(entities.current(entity, "id, rate, " + entity + "_sk")).containsExactly("1|1.125|2", "3|1.25|1");
    }

    @Test
    void aJoinThatMultipliesAKeyIsNamed() {
        String entity = entities.make(CITY, """
                mappings: {city: town.name}, \
                joins: [%s, {from: towns.csv, as: town, left: address.zip, right: zip}]""".formatted(ADDRESS));

        assertThat(varve.refusal(
                        "load",
                        entity,
                        varve.file(".csv", "id,address_id\n77,10\n"),
                        with("address", "id,zip\n10,2502\n"),
                        with("town", "zip,name\n2502,Biel\n2502,Bienne\n")))
                .contains("the join town", "key id '77'");
    }

    @Test
    void deduplicationSortsByWhatAColumnHoldsAndRulesSeeOnlyWhatItKeeps() {
        String entity = entities.make(
                CITY,
                "deduplicate: {order_by: [revision desc, changed desc]}",
                "{name: no_tests, check: \"`city` != 'Test'\", action: fail}",
                "");

        varve.load(entity, """
                id,city,revision,changed
                1,Test,9,25.03.2026
                1,Rome,10,25.03.2026
                1,Test,,25.03.2026
                1,Test,n/a,25.03.2026
                2,Test,1,25.03.2026
                2,Bern,1,01.04.2026
                2,Test,1,01.04.2026
                """, day(1));

        assertThat(entities.current(entity, "city")).containsExactly("Rome", "Bern");
    }

    @Test
    void ofEqualPartnersDeduplicationKeepsTheFirstWhateverRuleTheOtherBreaks() {
        String entity = entities.make(
                CITY,
                "joins: [" + ADDRESS + "], mappings: {city: address.city}, deduplicate: {order_by: [id]}",
                "{name: known, check: '`city` != \"Void\"', action: reject}",
                "");

        varve.load(entity, "id,address_id\n1,10\n", day(1), with("address", "id,city\n10,Oslo\n10,Void\n"));

        assertThat(entities.current(entity, "id, city")).containsExactly("1|Oslo");
    }

    @Test
    void anOlderRowDoesNotStandInForABadOne() {
        String entity = entities.make(
                ID + ", {name: size, type: integer}", "bad_rows: reject, deduplicate: {order_by: [revision desc]}");
        varve.load(entity, "id,size,revision\n1,20,2\n", day(1));
        varve.load(entity, "id,size,revision\n1,10,1\n1,big,3\n", day(2), "--clear");
        assertThat(entities.versions(entity, "size, bg_isdeleted")).containsExactly("20|f");
    }

    @Test
    void derivedPropertiesAndRulesSeeTheAggregates() {
        String entity =
                entities.make(ID + """
                , {name: total, type: decimal}, {name: orders, type: integer}, {name: mean, type: decimal}, \
                {name: most, type: integer}, {name: since, type: date}, \
                {name: each, type: decimal, expression: "`total` / `orders`"}""", """
                mappings: {total: {column: amount, aggregate: sum}, orders: {column: code, aggregate: count}, \
                mean: {column: amount, aggregate: avg}, most: {expression: "`items` * 2", aggregate: max}, \
                since: {column: day, aggregate: min}}""", "{name: worthwhile, check: \"`total` > 0.25\", action: reject}", "");

        JsonNode job = varve.load(entity, """
                id,amount,code,items,day
                2,5,A,1,25.03.2026
                1,0.1,B,4,01.04.2026
                3,0.2,C,1,25.03.2026
                1,0.2,D,5,25.03.2026
                1,,,1,
                """, day(1));

        assertThat(job.path("rejected").asInt()).isOne();
        assertThat(entities.current(entity, "id, total, orders, mean, most, since, each, " + entity + "_sk"))
                .containsExactly("1|0.3|2|0.15|10|2026-03-25|0.15|2", "2|5|1|5|2|2026-03-25|5|1");
    }

    @Test
    void joinedRowsAreAggregatedByADerivedKey() {
        String entity = entities.make("{name: id, key: true}, {name: total, type: integer}", """
                joins: [{from: lines.csv, as: line, left: order, right: order}], \
                mappings: {id: {expression: "`shop`.str.upper()"}, total: {column: line.amount, aggregate: sum}}""");

        varve.load(
                entity, "order,shop\n1,a\n2,A\n3,b\n", day(9), with("line", "order,amount\n1,0.5\n1,0.5\n2,2\n3,7\n"));

        assertThat(entities.current(entity, "id, total")).containsExactly("A|3", "B|7");
    }

    private String with(String alias, String content) {
        return "--with=" + alias + "=" + varve.file(".txt", content);
    }
}
