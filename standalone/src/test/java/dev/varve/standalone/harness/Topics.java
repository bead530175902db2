package dev.varve.standalone.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Varve's Kafka cluster. */
public record Topics(String address) {
    /** What any client needs. */
    public Map<String, Object> settings() {
        return Map.of("bootstrap.servers", address);
    }

    public Admin admin() {
        return Admin.create(settings());
    }

    /** Returns when Kafka has them all. A topic that is made by its first use has one partition. */
    public void produce(String topic, List<Event> events) {
        try (var producer = new KafkaProducer<>(settings(), new StringSerializer(), new StringSerializer())) {
            events.stream()
                    .map(event -> producer.send(new ProducerRecord<>(topic, event.key(), event.value())))
                    .toList()
                    .forEach(sent -> Unchecked.get(sent::get));
        }
    }

    /** All that the topic holds now. */
    public List<Event> read(String topic) {
        try (var consumer = new KafkaConsumer<>(settings(), new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<Event> events = new ArrayList<>();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> events.add(new Event(record.key(), record.value())));
            }
            return events;
        }
    }
}
