package dev.varve.e2e.stream;

import static dev.varve.e2e.stream.StreamedEntity.CITY;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Debezium's snapshots in a topic, and when one deletes the keys that it lacks. */
@ExtendWith(SharedVarve.class)
class SnapshotsInTopicsTest {
    private static final TableEvents TABLE = new TableEvents("customer");
    private static final String COMPLETE = "snapshots: complete";

    private final VarveClient varve;

    SnapshotsInTopicsTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aNewSnapshotWarnsUntilTheImportSaysThatItIsComplete() {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "")) {
            entity.feed(read("first", 1, 1), read("true", 1, 2), read("last", 1, 3));
            assertThat(entity.job().path("warnings")).isEmpty();

            entity.feed(read("incremental", 3, 1));
            assertThat(entity.job().path("warnings").toString())
                    .contains("incremental snapshot of shop.public.customer");

            entity.feed(read("first", 5, 1), read("last", 5, 3));
            assertThat(entity.current("id")).containsExactly("1", "2", "3");
            assertThat(entity.job().path("warnings").toString())
                    .contains("new snapshot of shop.public.customer", COMPLETE);

            entity.apply(CITY, COMPLETE);
            varve.run("reprocess", entity.name());
            assertThat(entity.versions("id, bg_isdeleted, bg_validtotimestamp::date"))
                    .containsExactly("1|f|9999-12-31", "2|f|2026-01-05", "2|t|9999-12-31", "3|f|9999-12-31");
            assertThat(entity.job().path("warnings")).isEmpty();

            entity.apply(CITY, "");
            varve.run("reprocess", entity.name());
            assertThat(entity.current("id")).containsExactly("1", "2", "3");
        }
    }

    @Test
    void noKeyIsDeletedForAMomentWhileAnotherPartitionHasItsRead() throws Exception {
        int keys = 25_000;
        try (StreamedEntity entity = StreamedEntity.fresh(varve);
                var producer =
                        new KafkaProducer<>(varve.kafka().settings(), new StringSerializer(), new StringSerializer())) {
            entity.createTopic(2);
            entity.apply(CITY, COMPLETE);
            entity.feed(TABLE.write(1, "id", -1, "city", "Oslo"), TABLE.write(1, "id", keys, "city", "Oslo"));
            varve.run("pause", entity.name());
            IntStream.rangeClosed(1, keys)
                    .mapToObj(id -> read(id == 1 ? "first" : "true", 5, id))
                    .map(event -> producer.send(new ProducerRecord<>(entity.name(), 1, event.key(), event.value())))
                    .toList()
                    .forEach(Futures::getUnchecked);
            TopicRecord last = read("last", 5, 0);
            producer.send(new ProducerRecord<>(entity.name(), 0, last.key(), last.value()))
                    .get();
            varve.run("resume", entity.name());
            varve.run("wait", entity.name());

            assertThat(varve.rows("SELECT id FROM cor.cor_en_%s_result WHERE bg_isdeleted".formatted(entity.name())))
                    .containsExactly("-1");
            assertThat(entity.job().path("removed").asLong()).isZero();
        }
    }

    @Test
    void onlyAWholeSnapshotDeletesAndNeverTheKeyOfARejectedRead() {
        String sized = CITY.replace("{name: city}", "{name: city}, {name: size, type: integer}");
        try (StreamedEntity entity = StreamedEntity.of(varve, sized, COMPLETE)) {
            entity.feed(
                    read("first", 1, 1),
                    read("true", 1, 2),
                    read("true", 1, 3),
                    read("last", 1, 4),
                    read("incremental", 2, 1),
                    read("first", 3, 1),
                    read("true", 3, 2));
            assertThat(entity.current("id")).containsExactly("1", "2", "3", "4");

            entity.feed(read("first", 5, 1), TABLE.read("true", 5, "id", 3, "size", "no number"), read("last", 5, 4));
            assertThat(entity.current("id")).containsExactly("1", "3", "4");

            entity.feed(read("first", 7, 1), TABLE.read("true", 7, "id", "#3"), read("last", 7, 5));
            assertThat(entity.current("id")).containsExactly("1", "3", "4", "5");
            assertThat(entity.job().path("warnings").toString()).contains("varve retry");

            entity.force(sized, COMPLETE + ", mappings: {id: {expression: '`id`.str.replace(\"#\", \"\")'}}");
            varve.run("retry", entity.name());
            assertThat(entity.current("id")).containsExactly("1", "3", "5");
            assertThat(entity.job().path("warnings")).isEmpty();
        }
    }

    @Test
    void aSnapshotThatLostReadsDeletesNothingAndTheNextOneDoes() throws Exception {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, COMPLETE);
                Admin admin = varve.kafka().admin()) {
            entity.feed(read("first", 1, 1), read("true", 1, 2), read("last", 1, 3));
            varve.run("pause", entity.name());
            entity.produce(read("first", 3, 1), read("true", 3, 2), read("last", 3, 3));
            admin.deleteRecords(Map.of(new TopicPartition(entity.name(), 0), RecordsToDelete.beforeOffset(4)))
                    .all()
                    .get();
            varve.run("resume", entity.name(), "--skip-lost");
            varve.run("wait", entity.name());
            assertThat(entity.current("id")).containsExactly("1", "2", "3");
            assertThat(entity.job().path("warnings").toString()).contains("may have lost reads");

            entity.feed(read("last", 5, 2));
            assertThat(entity.job().path("warnings")).isEmpty();
            assertThat(entity.current("id")).containsExactly("2");
        }
    }

    @Test
    void theOneLastReadThatDebezium1MarksEndsAllTablesAlsoIfItIsSkipped() {
        TableEvents north = new TableEvents("customer_north");
        TableEvents south = new TableEvents("customer_south");
        String tables = "tables: [customer_*]";
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, COMPLETE + ", " + tables)) {
            entity.feed(
                    north.read("true", 1, "id", 1),
                    north.read("true", 1, "id", 2),
                    north.read("true", 1, "id", 3),
                    south.read("true", 1, "id", 11),
                    south.read("true", 1, "id", 12),
                    south.read("last", 1, "id", 13));

            entity.feed(north.read("true", 3, "id", 1), north.read("true", 3, "id", 2));
            assertThat(entity.current("id")).hasSize(6);
            assertThat(entity.job().path("warnings").toString()).contains("customer_north but not its last read");
            entity.feed(south.read("true", 3, "id", 11), south.read("last", 3, "id", 12));
            assertThat(entity.current("id")).containsExactly("1", "2", "11", "12");
            assertThat(entity.job().path("warnings").toString()).doesNotContain("last read");

            entity.feed(
                    north.read("true", 5, "id", 2),
                    south.read("true", 5, "id", 11),
                    new TableEvents("zone").read("last", 5, "code", "a"));
            String deletes =
                    "SELECT id, bg_validfromtimestamp::date FROM cor.cor_en_%s_result WHERE bg_isdeleted ORDER BY id"
                            .formatted(entity.name());
            List<String> expected = List.of("1|2026-01-05", "3|2026-01-03", "12|2026-01-05", "13|2026-01-03");
            assertThat(varve.rows(deletes)).isEqualTo(expected);

            entity.apply(CITY, tables);
            varve.run("reprocess", entity.name());
            assertThat(varve.rows(deletes)).isEmpty();
            entity.apply(CITY, COMPLETE + ", " + tables);
            varve.run("reprocess", entity.name());
            assertThat(varve.rows(deletes)).isEqualTo(expected);
        }
    }

    private static TopicRecord read(String marker, int day, int id) {
        return TABLE.read(marker, day, "id", id, "city", "Oslo");
    }
}
