package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.stream.StreamedEntity.UNCHANGED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What an event means can depend on the events before it, whenever those arrive. */
@ExtendWith(SharedVarve.class)
class EventMemoryTest {
    private static final String BY_EMAIL = "properties: [{name: email, key: true}, {name: city}]";
    private static final String LABELLED = """
            properties: [{name: id, type: integer, key: true}, {name: city}, {name: notes}, \
            {name: label, expression: '`city` + ": " + `notes`'}]""";

    private final VarveClient varve;

    EventMemoryTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void businessKeysAndUnchangedValuesComeOutAsInTheSourceInAnyOrder() {
        Random random = new Random(1);
        Map<Integer, List<String>> table = new HashMap<>();
        Map<String, List<String>> expected = new TreeMap<>();
        List<TopicRecord> events = new ArrayList<>();
        for (int n = 1; n <= 300; n++) {
            int id = random.nextInt(12);
            List<String> old = table.get(id);
            String email = old == null || random.nextInt(4) == 0 ? "m%03d".formatted(n) : old.get(0);
            boolean deletes = old != null && random.nextInt(6) == 0;
            if (old != null && (deletes || !email.equals(old.get(0)))) {
                expected.get(old.get(0)).add(version(table.remove(id), "t", n));
            }
            if (deletes) {
                events.add(TopicRecord.delete(row("id", id, "email", "", "city", "", "notes", ""), day(n), 10L * n));
                continue;
            }
            boolean unchanged = old != null && random.nextBoolean();
            List<String> next = List.of(email, "city" + n, unchanged ? old.get(2) : "notes" + n);
            table.put(id, next);
            List<String> versions = expected.computeIfAbsent(email, unused -> new ArrayList<>());
            versions.add(version(next, "f", versions.isEmpty() ? 0 : n));
            events.add(TopicRecord.update(
                    row("id", id, "email", email, "city", next.get(1), "notes", unchanged ? UNCHANGED : next.get(2)),
                    day(n),
                    10L * n));
        }
        events.addAll(List.copyOf(events.subList(100, 200)));
        Collections.shuffle(events, random);

        try (StreamedEntity entity = StreamedEntity.of(varve, LABELLED.replace("id, type: integer", "email"), "")) {
            Lists.partition(events, 100).forEach(part -> varve.feed(entity.name(), part));
            String columns = "email, notes, label, bg_isdeleted, bg_validfromtimestamp::date";
            List<String> wanted =
                    expected.values().stream().flatMap(List::stream).toList();
            assertThat(entity.versions(columns)).isEqualTo(wanted);

            assertThat(varve.json("reprocess", entity.name()).path("updated").asInt(-1))
                    .isZero();
            assertThat(entity.versions(columns)).isEqualTo(wanted);
        }
    }

    @Test
    void aValueFromTheOldKeyStaysWhenItsPropertyIsOmittedLater() {
        try (StreamedEntity entity = StreamedEntity.of(varve, BY_EMAIL, "")) {
            entity.feed(
                    TopicRecord.create(row("id", 1, "email", "a", "city", "Oslo"), day(1), 10),
                    TopicRecord.update(row("id", 1, "email", "b", "city", UNCHANGED), day(2), 20));
            assertThat(varve.run("history", entity.name(), "b").out())
                    .contains("+ city: Oslo  (carried over from the key a)");

            entity.apply(BY_EMAIL, "omit: [city]");
            entity.feed(TopicRecord.create(row("id", 2, "email", "a"), day(3), 30));
            assertThat(entity.current("email, city")).contains("b|Oslo");

            varve.run("reprocess", entity.name());
            assertThat(entity.current("email, city")).contains("b|Oslo");
        }
    }

    @Test
    void aFullBeforeRowNamesAKeyThatAFileBrought() {
        try (StreamedEntity entity = StreamedEntity.of(varve, BY_EMAIL, "")) {
            varve.load(entity.name(), "email,city\na,Oslo\n0,Bern\n", day(1));
            entity.feed(
                    TopicRecord.delete(row("id", 1, "email", "a", "city", "Oslo"), day(2), 20),
                    TopicRecord.delete(row("id", 2, "email", "0", "city", ""), day(2), 21));

            assertThat(entity.current("email")).containsExactly("0");
        }
    }

    @Test
    void aChangedPrimaryKeyInheritsUnchangedValuesThatAreReadLater() throws Exception {
        try (StreamedEntity entity = StreamedEntity.of(varve, LABELLED, "");
                var producer =
                        new KafkaProducer<>(varve.kafka().settings(), new StringSerializer(), new StringSerializer())) {
            entity.createTopic(3);
            for (int id = 3; id >= 2; id--) {
                TopicRecord create =
                        TopicRecord.create(row("id", id, "city", "city " + id, "notes", UNCHANGED), day(id), 10L * id);
                var record = new ProducerRecord<>(entity.name(), id - 1, create.key(), create.value());
                record.headers().add("__debezium.oldkey", ("{\"id\":" + (id - 1) + "}").getBytes(UTF_8));
                producer.send(record).get();
            }
            varve.run("wait");
            entity.feed(
                    TopicRecord.create(row("id", 1, "city", "Oslo", "notes", "long"), day(1), 10),
                    TopicRecord.delete(row("id", 1), day(2), 20),
                    TopicRecord.delete(row("id", 2), day(3), 30));

            assertThat(entity.current("id, notes, label")).containsExactly("3|long|city 3: long");
        }
    }

    @Test
    void anInputComesFromAFileIfNoEventStatedIt() {
        try (StreamedEntity entity = StreamedEntity.of(varve, LABELLED, "source: stream_plain")) {
            varve.load(entity.name(), "id,city,notes\n1,Oslo,long\n", day(1));
            entity.feed(new TopicRecord("{\"id\":1}", "{\"city\":\"Rome\"}"));

            assertThat(entity.versions("id, label")).containsExactly("1|Oslo: long", "1|Rome: long");
        }
    }

    @Test
    void aForgottenKeyLeavesNoTraceAlsoAfterAReplay() {
        String secret = VarveClient.fresh("secret");
        String model = LABELLED.replace("id, type: integer", "email")
                .replace("{name: city}", "{name: city}, {name: size, type: integer}");
        TopicRecord[] events = {
            TopicRecord.update(row("id", 1, "email", "first", "city", "Oslo", "notes", "short"), day(1), 10),
            TopicRecord.update(row("id", 1, "email", secret, "city", secret, "notes", UNCHANGED), day(2), 20),
            TopicRecord.update(
                    row("id", 1, "email", secret, "city", secret, "notes", secret, "size", secret), day(3), 30),
            TopicRecord.update(row("id", 2, "email", "other", "city", "Bern", "notes", "short"), day(4), 40)
        };
        try (StreamedEntity entity = StreamedEntity.of(varve, model, "")) {
            entity.feed(events);
            assertThat(entity.tablesWith(secret)).contains("stg.row_key", "stg.heir", "stg.stated_input", "stg.reject");

            varve.run("forget", entity.name(), secret);
            entity.feed(events);
            varve.run("reprocess", entity.name());

            assertThat(entity.tablesWith(secret)).isEmpty();
            assertThat(entity.current("email")).containsExactly("other");
        }
    }

    /** Day 0 is the beginning of time. */
    private static String version(List<String> row, String deleted, int day) {
        String from = day == 0 ? "1900-01-01" : day(day).toString().substring(0, 10);
        return String.join("|", row.get(0), row.get(2), row.get(1) + ": " + row.get(2), deleted, from);
    }
}
