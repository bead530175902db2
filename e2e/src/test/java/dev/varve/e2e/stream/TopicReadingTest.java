package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.stream.StreamedEntity.CITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * How an import follows its topic: new partitions, Kafka's transactions, lost offsets, and a topic that is made anew.
 */
@ExtendWith(SharedVarve.class)
class TopicReadingTest {
    private final VarveClient varve;

    TopicReadingTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aTopicAndItsAddedPartitionsAreReadOnceTheyAppear() throws Exception {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "");
                Admin admin = varve.kafka().admin();
                var producer = producer(Map.of())) {
            varve.run("wait");
            assertThat(admin.listTopics().names().get()).doesNotContain(entity.name());

            entity.produce(city(1, "Oslo", 1));
            eventually().untilAsserted(() -> assertThat(entity.current("id")).containsExactly("1"));

            admin.createPartitions(Map.of(entity.name(), NewPartitions.increaseTo(3)))
                    .all()
                    .get();
            producer.send(record(entity, 2, city(1, "Rome", 2))).get();
            eventually()
                    .untilAsserted(() -> assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|Rome"));
        }
    }

    @Test
    void onlyCommittedTransactionsCount() throws Exception {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "");
                var producer = producer(Map.of("transactional.id", VarveClient.fresh("producer")))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(record(entity, 0, city(1, "Oslo", 1))).get();
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(record(entity, 0, city(2, "aborted", 2))).get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(record(entity, 0, city(3, "Bern", 3))).get();

            varve.run("wait", "--timeout", 60);
            assertThat(entity.current("id")).containsExactly("1");

            producer.commitTransaction();
            eventually().untilAsserted(() -> assertThat(entity.current("id")).containsExactly("1", "3"));
            varve.run("wait", "--timeout", 60);
            assertThat(entity.job().path("lag").asLong(-1)).isZero();
        }
    }

    @Test
    void lostOffsetsStopTheImportUntilTheyAreSkipped() throws Exception {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "");
                Admin admin = varve.kafka().admin()) {
            entity.feed(city(1, "Oslo", 1));
            varve.run("pause", entity.name());
            entity.produce(city(2, "lost", 2), city(3, "lost", 3), city(4, "Bern", 4));
            admin.deleteRecords(Map.of(new TopicPartition(entity.name(), 0), RecordsToDelete.beforeOffset(3)))
                    .all()
                    .get();

            assertThat(varve.refusal("resume", entity.name())).contains("Offsets 1 to 2", "--skip-lost");
            assertThat(entity.current("id")).containsExactly("1");

            varve.run("resume", entity.name(), "--skip-lost");
            varve.run("wait");
            assertThat(entity.current("id")).containsExactly("1", "4");
        }
    }

    /** One broker can't elect another leader, so this starts from what a reader notes when Kafka reports that. */
    @Test
    void aDivergedPartitionStopsTheImportAndIsReadAgain() {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "")) {
            entity.feed(city(1, "Oslo", 1));
            varve.database().execute("UPDATE stg.lane SET diverged = true WHERE topic = '" + entity.name() + "'");
            entity.produce(city(1, "Rome", 2));
            assertThat(varve.refusal("wait")).contains("a new leader", "--skip-lost");

            varve.run("resume", entity.name(), "--skip-lost");
            varve.run("wait");
            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|Rome");
        }
    }

    @Test
    void aTopicThatIsMadeAnewStopsTheImportAndNoOther() throws Exception {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "");
                StreamedEntity other = StreamedEntity.of(varve, CITY, "");
                Admin admin = varve.kafka().admin()) {
            entity.feed(city(1, "Oslo", 1));
            admin.deleteTopics(List.of(entity.name())).all().get();
            entity.createTopic(1);
            entity.produce(city(1, "Rome", 2), city(2, "Bern", 3));
            other.produce(city(7, "Graz", 1));

            assertThat(varve.refusal("wait")).contains("made anew", "varve resume " + entity.name() + " --skip-lost");
            assertThat(entity.current("id, city")).containsExactly("1|Oslo");
            assertThat(other.current("id")).containsExactly("7");

            varve.run("resume", entity.name(), "--skip-lost");
            varve.run("wait");
            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|Rome", "2|Bern");
        }
    }

    @Test
    @Tag("long")
    void aStreamGoesOnInNarrowerTypesWithItsPastConverted() {
        String properties = "properties: [{name: id, type: %1$s, key: true}, {name: city, type: %1$s}]";
        try (StreamedEntity entity = StreamedEntity.of(varve, properties.formatted("text"), "")) {
            entity.feed(city(1, "10", 1), city(1, "20", 2));

            entity.apply(properties.formatted("integer"), "");
            entity.feed(city(1, "20", 3), city(2, "30", 4));
            assertThat(entity.versions("id, city + id")).containsExactly("1|11", "1|21", "2|32");

            varve.run("reprocess", entity.name());
            assertThat(entity.versions("id, city + id")).containsExactly("1|11", "1|21", "2|32");
        }
    }

    @Test
    @Tag("long")
    void theLatestEventsSayHowStoredTextsAreNarrowed() {
        String properties = "properties: [{name: id, key: true}, {name: city, type: %s}, {name: born, type: %s}]";
        try (StreamedEntity entity = StreamedEntity.of(varve, properties.formatted("text", "text"), "")) {
            entity.feed(TopicRecord.update(row("id", 1, "city", "101", "born", 20000), day(1), 10));

            entity.apply(properties.formatted("integer", "date"), "");

            assertThat(entity.versions("city, born")).containsExactly("101|2024-10-04");
        }
    }

    @Test
    void rulesWarnRejectAndPauseBeforeTheBadEvent() {
        String rules = CITY + """
                , rules: [{name: capital, check: "`city` == `city`.str.title()", action: warn}, \
                {name: long_enough, check: "`city`.str.len() > 2", action: reject}, \
                {name: no_tests, check: "`city` != 'Test'", action: %s}]""";
        try (StreamedEntity entity = StreamedEntity.of(varve, rules.formatted("fail"), "")) {
            entity.produce(city(1, "bern", 1), city(2, "X", 2), city(3, "Test", 3), city(4, "Graz", 4));

            assertThat(varve.refusal("wait")).contains("offset 2", "no_tests", "varve resume");
            assertThat(entity.current("id")).containsExactly("1");
            assertThat(entity.rejectReasons()).singleElement().asString().contains("long_enough");

            entity.apply(rules.formatted("warn"), "");
            varve.run("resume", entity.name());
            varve.run("wait");
            assertThat(entity.current("id")).containsExactly("1", "3", "4");
            assertThat(varve.rows("SELECT id FROM cls.cls_en_%s_dataqualityerror ORDER BY 1".formatted(entity.name())))
                    .containsExactly("1", "2", "3");
        }
    }

    @Test
    void aRemovedImportLeavesNothingBehind() {
        String message = VarveClient.fresh("unreadable");
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "")) {
            entity.feed(city(1, "Oslo", 1), new TopicRecord(null, message));
            assertThat(entity.tablesWith(message)).containsExactly("stg.reject");

            varve.apply("entities: [{title: %s, %s}]".formatted(entity.name(), CITY), "--force");

            eventually()
                    .untilAsserted(() -> assertThat(entity.tablesWith(message)).isEmpty());
            assertThat(entity.tablesWith(entity.name())).doesNotContain("stg.stream", "stg.lane");
            assertThat(entity.current("id")).containsExactly("1");
        }
    }

    static TopicRecord city(int id, String city, int day) {
        return TopicRecord.update(row("id", id, "city", city), day(day), 10L * day);
    }

    private static ProducerRecord<String, String> record(StreamedEntity entity, int partition, TopicRecord event) {
        return new ProducerRecord<>(entity.name(), partition, event.key(), event.value());
    }

    private KafkaProducer<String, String> producer(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(varve.kafka().settings());
        settings.putAll(more);
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }
}
