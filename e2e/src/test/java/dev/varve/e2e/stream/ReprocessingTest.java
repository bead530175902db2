package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.stream.StreamedEntity.CITY;
import static dev.varve.e2e.stream.TopicReadingTest.city;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Mapping past events again, with {@code reprocess} and {@code retry}. */
@ExtendWith(SharedVarve.class)
class ReprocessingTest {
    private static final String INITIAL = "mappings: {city: {expression: '`city`.str.slice(stop=1)'}}";

    private final VarveClient varve;

    ReprocessingTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void reprocessingReachesBackToATimeOrToTheTopicsStart() throws Exception {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, INITIAL);
                Admin admin = varve.kafka().admin()) {
            entity.feed(city(1, "Oslo", 1), city(1, "Bern", 2), new TopicRecord(null, "{not json"), city(1, "Rome", 3));
            admin.deleteRecords(Map.of(new TopicPartition(entity.name(), 0), RecordsToDelete.beforeOffset(1)))
                    .all()
                    .get();
            entity.apply(CITY, "");

            assertThat(varve.json("reprocess", entity.name(), "--dry-run")
                            .path("updated")
                            .asInt())
                    .isEqualTo(2);
            assertThat(entity.versions("id, city")).containsExactly("1|O", "1|B", "1|R");

            varve.run("reprocess", entity.name(), "--since", day(3));
            assertThat(entity.versions("id, city")).containsExactly("1|O", "1|B", "1|Rome");

            varve.run("reprocess", entity.name());
            entity.feed(city(1, "Graz", 4));
            assertThat(entity.versions("id, city")).containsExactly("1|O", "1|Bern", "1|Rome", "1|Graz");
            assertThat(entity.rejectReasons()).hasSize(1);
        }
    }

    @Test
    void eventsLeaveTheKeysThatTheyNoLongerConcernAndComeBackByARetry() {
        String rule = CITY + ", rules: [{name: no_bern, check: \"`city` != 'Bern'\", action: %s}]";
        try (StreamedEntity entity =
                StreamedEntity.of(varve, CITY, "mappings: {id: {expression: \"`id`.astype('int') + 100\"}}")) {
            entity.feed(city(1, "Oslo", 1), city(1, "Bern", 2), city(1, "Rome", 3));

            entity.force(rule.formatted("fail"), "");
            assertThat(varve.refusal("reprocess", entity.name())).contains("no_bern");
            assertThat(entity.versions("id, city")).containsExactly("101|Oslo", "101|Bern", "101|Rome");

            entity.apply(rule.formatted("reject"), "");
            varve.run("reprocess", entity.name());
            JsonNode retry = varve.json("retry", entity.name());
            assertThat(List.of(retry, entity.job()))
                    .allMatch(job -> job.path("rejected").asInt() == 1);
            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|Rome");
            assertThat(entity.rejectReasons()).hasSize(1);
            assertThat(varve.rows("SELECT city FROM cls.cls_en_%s_dataqualityerror".formatted(entity.name())))
                    .containsExactly("Bern");

            entity.apply(CITY, "");
            varve.run("retry", entity.name());
            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|Bern", "1|Rome");
            assertThat(entity.rejectReasons()).isEmpty();
            assertThat(List.of(varve.json("jobs", retry.get("id")), entity.job()))
                    .allMatch(job -> job.path("rejected").asInt() == 0);
        }
    }
}
