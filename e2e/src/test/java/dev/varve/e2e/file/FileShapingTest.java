package dev.varve.e2e.file;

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
