package dev.varve.importworker.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.importworker.sql.capture.CapturedKeys;
import dev.varve.importworker.sql.capture.CapturedTables.Table;
import dev.varve.platform.kafka.OwnCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Writes events to their tables' topics. Each call returns when Kafka has them and the living keys are stored. */
final class TopicWriter implements AutoCloseable {
    /** Leaves room for the key, the headers and the batch around them. */
    private static final int LARGEST_EVENT = OwnCluster.MESSAGE_BYTES - (1 << 20);

    private final ConnectJson json = new ConnectJson();
    private final List<Future<RecordMetadata>> unconfirmed = new ArrayList<>();
    private final Producer<byte[], byte[]> producer;
    private final CapturedKeys keys;
    private long latestTime;

    TopicWriter(OwnCluster cluster, CapturedKeys keys) {
        Map<String, Object> settings = cluster.connection();
        settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 512 << 10);
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 50);
        settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, OwnCluster.MESSAGE_BYTES);
        settings.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 2L * OwnCluster.MESSAGE_BYTES);
        this.producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.keys = keys;
    }

    /** The highest source time written, in microseconds. */
    long latestTime() {
        return latestTime;
    }

    /** Leaves out the records that are no changes of those tables. */
    void writeChanges(List<SourceRecord> records, Map<String, Table> tables)
            throws ExecutionException, InterruptedException {
        Map<Table, KeyChanges> changes = new HashMap<>();
        for (SourceRecord record : records) {
            String name = Changes.table(record);
            Table table = name == null ? null : tables.get(name);
            if (table != null) {
                ProducerRecord<byte[], byte[]> message =
                        message(table, record.key(), json.message(record.valueSchema(), record.value()));
                for (Header header : record.headers()) {
                    if (header.value() instanceof Struct otherKey) {
                        message.headers()
                                .add(header.key(), json.payload(otherKey).getBytes(UTF_8));
                    }
                }
                unconfirmed.add(producer.send(message));
                changes.computeIfAbsent(table, unused -> new KeyChanges(json)).note(record);
                latestTime = Math.max(latestTime, Changes.time(record));
            }
        }
        confirm();
        changes.forEach((table, change) -> change.save(table, keys));
    }

    void writeVanished(Table table, List<CapturedKeys.Key> vanished, SnapshotEvents events)
            throws ExecutionException, InterruptedException {
        for (CapturedKeys.Key stored : vanished) {
            Struct key = json.read(stored);
            SchemaAndValue delete = events.delete(key);
            // The schema of a whole row, which stands in for a missing key, is the optional one.
            Struct messageKey = key.schema().isOptional() ? null : key;
            unconfirmed.add(producer.send(message(table, messageKey, json.message(delete.schema(), delete.value()))));
        }
        confirm();
        keys.remove(table, vanished.stream().map(CapturedKeys.Key::payload).toList());
    }

    /** A row that Kafka can't take would stop the source for good, so a note goes to the rejects in its place. */
    private ProducerRecord<byte[], byte[]> message(Table table, @Nullable Object key, byte[] event) {
        byte[] value = event.length <= LARGEST_EVENT
                ? event
                : "The row %s takes %s MB as an event, and the limit is %s MB."
                        .formatted(
                                key instanceof Struct struct ? json.payload(struct) : "without a key",
                                event.length >> 20,
                                LARGEST_EVENT >> 20)
                        .getBytes(UTF_8);
        return new ProducerRecord<>(table.topic(), 0, json.key(key), value);
    }

    private void confirm() throws ExecutionException, InterruptedException {
        producer.flush();
        for (Future<RecordMetadata> sent : unconfirmed) {
            sent.get();
        }
        unconfirmed.clear();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
