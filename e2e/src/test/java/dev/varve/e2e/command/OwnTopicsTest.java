package dev.varve.e2e.command;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.protocol.message.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What Varve's own topics hold, and what their consumers do with records that they can't read. */
@ExtendWith(SharedVarve.class)
class OwnTopicsTest {
    private static final List<String> UNREADABLE = Arrays.asList(
            null,
            "",
            "stray text",
            "\u00ff\u0000\u00fe",
            "null",
            "[1]",
            "{}",
            "{\"format\": 1, \"job\": \"stray\", \"entity\": [], \"query\": 1}",
            "{\"format\": 2}",
            "{\"format\": 1, \"job\": 1, \"state\": \"running\", \"task\": {\"kind\": \"stray\"}}",
            "{\"outbox_reference\": \"stray\"}");

    @Test
    void controlTopicsCarryNoValuesAndNoNamesOfFiles(VarveClient varve, @TempDir Path folder) throws Exception {
        String name = Cities.entity(varve, "");
        String value = fresh("private");
        Path file = Files.writeString(folder.resolve(value + ".csv"), "id,city\n" + value + "," + value + "\n");

        assertThat(varve.refusal("load", name, file)).contains(value);
        varve.run("init", file);
        String person = fresh("person");
        varve.apply("entities: [{title: " + person + ", properties: [{name: id, key: true}, {name: city}]}]");
        varve.run("load", person, file);
        varve.database().execute("UPDATE cor.cor_en_" + person + " SET city = 'Rome' WHERE id = '" + value + "'");
        assertThat(varve.refusal("check", person)).contains(value);
        varve.run("forget", person, value, "--dry-run");

        for (Topic topic : Topic.values()) {
            assertThat(varve.kafka().read(topic.kafkaName()).toString())
                    .as(topic.kafkaName())
                    .doesNotContain(value);
        }
    }

    @Test
    void everyConsumerPassesOverUnreadableRecords(VarveClient varve) throws Exception {
        try (var producer =
                new KafkaProducer<>(varve.kafka().settings(), new ByteArraySerializer(), new ByteArraySerializer())) {
            for (Topic topic : Topic.values()) {
                for (int i = 0; i < UNREADABLE.size(); i++) {
                    byte[] value =
                            UNREADABLE.get(i) == null ? null : UNREADABLE.get(i).getBytes(ISO_8859_1);
                    var unused = producer.send(
                            new ProducerRecord<>(topic.kafkaName(), i % topic.partitions(), new byte[] {-1}, value));
                }
            }
        }

        String name = fresh("city");
        varve.apply("""
                entities:
                  - title: %s
                    properties: [{name: id, key: true}, {name: city}, {name: loud, expression: '`city`.str.upper()'}]
                """.formatted(name));
        varve.load(name, "id,city\n1,Oslo\n", day(1));
        varve.run("init", varve.file(".csv", "id\n1\n"));

        assertThat(varve.rows("SELECT loud FROM cor.cor_en_" + name + "_current"))
                .containsExactly("OSLO");
        assertThat(varve.get("/q/health/live").statusCode()).isEqualTo(200);
        eventually()
                .untilAsserted(() -> assertThat(varve.get("/q/metrics").body())
                        .containsPattern("varve_unreadable_records_total\\{topic=\"varve.job-reports\",?} [1-9]"));
    }

    @Test
    void aMessageThatItsReaderCannotUnderstandFailsItsJob(VarveClient varve) {
        String name = Cities.entity(varve, "");
        varve.database().execute("""
                CREATE FUNCTION public.%1$s() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN
                    NEW.payload = replace(NEW.payload, '"Check"', '"OfALaterVarve"');
                    RETURN NEW;
                END $$;
                CREATE TRIGGER %1$s BEFORE INSERT ON model.outbox FOR EACH ROW EXECUTE FUNCTION public.%1$s()""".formatted(name));
        try {
            assertThat(varve.refusal("check", name)).contains("could not understand", "Upgrade");
        } finally {
            varve.database().execute("DROP FUNCTION public." + name + " CASCADE");
        }
        varve.run("check", name);
    }
}
