package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.stream.StreamedEntity.CITY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Imports that join several topics over time. */
@ExtendWith(SharedVarve.class)
class JoinTest {
    private final VarveClient varve;
    private final String addresses = VarveClient.fresh("addresses");

    JoinTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void theJobCountsTheRowsThatHaveNoPartnerNow() {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, join("address_id", "id"))) {
            varve.kafka().produce(addresses, List.of(change(1, "id", 10, "city", "Oslo")));
            entity.feed(change(1, "id", 1, "address_id", 11), change(1, "id", 2, "address_id", 12));
            entity.feed(change(1, "id", 3, "address_id", 13));
            JsonNode reprocess = varve.json("reprocess", entity.name());
            assertThat(List.of(reprocess, entity.job()))
                    .map(job -> job.path("warnings").toString())
                    .containsOnly("[\"3 rows have no partner in the join address.\"]");

            varve.feed(addresses, List.of(change(2, "id", 11, "city", "Rome")));
            varve.run("forget", entity.name(), 3);
            assertThat(entity.job().path("warnings")).hasToString("[\"1 row has no partner in the join address.\"]");

            varve.feed(addresses, List.of(change(2, "id", 12, "city", "Bern")));
            assertThat(entity.job().path("warnings")).isEmpty();
            assertThat(varve.json("jobs", reprocess.get("id")).path("warnings")).isEmpty();
            assertThat(varve.rows("SELECT warnings FROM cor.load_log WHERE entity = '" + entity.name() + "'"))
                    .anyMatch(warnings -> warnings.contains("no partner"));
        }
    }

    @Test
    void aTopicJoinsItselfAndATruncateEndsItsRows() {
        try (StreamedEntity entity = StreamedEntity.fresh(varve)) {
            entity.apply(
                    CITY,
                    "mappings: {city: boss.city}, joins: [{from: %s, as: boss, left: boss_id, right: id}]"
                            .formatted(entity.name()));
            entity.feed(
                    change(1, "id", 2, "boss_id", 1, "city", "Bern"),
                    change(2, "id", 1, "boss_id", 1, "city", "Oslo"),
                    change(3, "id", 1, "boss_id", 1, "city", "Rome"));
            entity.feed(
                    change(5, "id", 2, "boss_id", 1, "city", "Bern"),
                    TopicRecord.debezium("t", null, null, day(4), 40));

            assertThat(entity.versions("id, city, bg_isdeleted"))
                    .containsExactly(
                            "1|Oslo|f", "1|Rome|f", "1|Rome|t", "2|Oslo|f", "2|Rome|f", "2|Rome|t", "2|null|f");
            JsonNode first = varve.json("history", entity.name(), 2).at("/versions/0");
            assertThat(first.at("/origin/offset").isNumber()).isTrue();
            assertThat(first.at("/value_origins/city/kind").asText()).isEqualTo("joined_row");
            assertThat(first.at("/value_origins/city/offset").isNull()).isTrue();
            assertThat(varve.run("history", entity.name(), 2).out())
                    .contains("+ city: Oslo  (a row joined from " + entity.name() + ")");
        }
    }

    @Test
    void aChangedMappingReachesThePastOnlyByReprocessing() {
        String initial =
                join("address_id", "id").replace("address.city", "{expression: '`address.city`.str.slice(stop=1)'}");
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, initial)) {
            varve.kafka()
                    .produce(
                            addresses,
                            List.of(change(1, "id", 10, "city", "Oslo"), change(2, "id", 10, "city", "Bern")));
            entity.feed(change(1, "id", 1, "address_id", 10));

            entity.apply(CITY, join("address_id", "id"));
            varve.feed(addresses, List.of(change(3, "id", 10, "city", "Rome")));
            assertThat(entity.versions("id, city")).containsExactly("1|O", "1|B", "1|Rome");

            varve.run("reprocess", entity.name());
            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|Bern", "1|Rome");
        }
    }

    @Test
    void aFailingRulePausesUntilThePartnerComes() {
        String rule = CITY + ", rules: [{name: has_city, check: '`city`.notna()', action: fail}]";
        try (StreamedEntity entity = StreamedEntity.of(varve, rule, join("address_id", "id"))) {
            varve.feed(addresses, List.of(change(1, "id", 10, "city", "Oslo")));
            entity.produce(
                    change(1, "id", 1, "address_id", 10),
                    change(2, "id", 2, "address_id", 11),
                    change(3, "id", 3, "address_id", 10));
            assertThat(varve.refusal("wait")).contains("has_city");
            assertThat(entity.current("id")).containsExactly("1");

            varve.kafka().produce(addresses, List.of(change(4, "id", 11, "city", "Bern")));
            varve.run("resume", entity.name());
            varve.run("wait");
            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "2|Bern", "3|Oslo");
        }
    }

    @Test
    void forgettingErasesTheKeptRowsThatNoOtherKeyReaches() {
        String secret = VarveClient.fresh("secret");
        List<TopicRecord> places = List.of(change(1, "id", 10, "city", secret), change(1, "id", 11, "city", "Bern"));
        TopicRecord[] customers = {
            change(1, "id", 1, "address_id", 10, "name", secret),
            change(2, "id", 1, "address_id", 11, "name", secret),
            change(1, "id", 2, "address_id", 11, "name", "other")
        };
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, join("address_id", "id"))) {
            varve.kafka().produce(addresses, places);
            entity.feed(customers);
            assertThat(entity.tablesWith(secret)).contains("stg.source_row");

            varve.run("forget", entity.name(), 1);
            varve.kafka().produce(addresses, places);
            entity.feed(customers);
            varve.run("reprocess", entity.name());

            assertThat(entity.tablesWith(secret)).isEmpty();
            assertThat(entity.versions("id, city")).containsExactly("2|Bern");
        }
    }

    private String join(String left, String right) {
        return "mappings: {city: address.city}, joins: [{from: %s, as: address, left: %s, right: %s}]"
                .formatted(addresses, left, right);
    }

    private static TopicRecord change(int day, Object... row) {
        return TopicRecord.update(row(row), day(day), 10L * day);
    }
}
