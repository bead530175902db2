package dev.varve.e2e.harness;

import dev.varve.platform.kafka.SaslLogin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Produces to and reads from a Kafka cluster. The password is that of the user {@code varve}, if it needs one. */
public record KafkaClients(String address, @Nullable String password) {
    public KafkaClients(String address) {
        this(address, null);
    }

    /** What any client needs. */
    public Map<String, Object> settings() {
        return password == null
                ? Map.of("bootstrap.servers", address)
                : Map.of(
                        "bootstrap.servers",
                        address,
                        "security.protocol",
                        "SASL_PLAINTEXT",
                        "sasl.mechanism",
                        "PLAIN",
                        "sasl.jaas.config",
                        SaslLogin.entry("PLAIN", "varve", password));
    }

    /** A service's environment: those variables, and the ones that lead it to this cluster. */
    public Map<String, String> environment(Map<String, String> others) {
        Map<String, String> environment = new HashMap<>(others);
        settings()
                .forEach((name, value) ->
                        environment.put("KAFKA_" + name.toUpperCase(Locale.ROOT).replace('.', '_'), value.toString()));
        return environment;
    }

    public Admin admin() {
        return Admin.create(settings());
    }

    /** Returns when Kafka has them all. A topic that is made by its first use has one partition. */
    public void produce(String topic, List<TopicRecord> events) {
        try (var producer = new KafkaProducer<>(settings(), new StringSerializer(), new StringSerializer())) {
            events.stream()
                    .map(event -> producer.send(new ProducerRecord<>(topic, event.key(), event.value())))
                    .toList()
                    .forEach(sent -> Unchecked.get(sent::get));
        }
    }

    /** All that the topic holds now. */
    public List<TopicRecord> read(String topic) {
        Map<String, Object> settings = new HashMap<>(settings());
        settings.put("fetch.max.wait.ms", 10); // closing waits for the last fetch
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<TopicRecord> events = new ArrayList<>();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> events.add(new TopicRecord(record.key(), record.value())));
            }
            return events;
        }
    }
}
