package dev.varve.importworker.capture.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.events.LeftOutColumns;
import dev.varve.importworker.capture.columns.ColumnProjection;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.platform.kafka.OwnCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Writes events to their tables' topics, and keeps the living keys in step. Nothing is durable until {@link #flush}.
 */
public final class CaptureTopicWriter implements AutoCloseable {
    /** Leaves room for the key, the headers and the batch around them. */
    private static final int LARGEST_EVENT = OwnCluster.MESSAGE_BYTES - (1 << 20);

    private final ConnectJson json = new ConnectJson();
    private final List<Future<RecordMetadata>> unconfirmed = new ArrayList<>();
    private final List<LivingKeyChanges> unsavedKeys = new ArrayList<>();
    private final Producer<byte[], byte[]> producer;
    private final LivingKeyStore keys;

    CaptureTopicWriter(OwnCluster cluster, LivingKeyStore keys) {
        Map<String, Object> settings = cluster.connection();
        settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 512 << 10);
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 50);
        settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, OwnCluster.MESSAGE_BYTES);
        settings.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 2L * OwnCluster.MESSAGE_BYTES);
        this.producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.keys = keys;
    }

    /** Sends events, and notes what they do to the table's living keys. */
    public void sendChanges(CapturedTable table, List<SourceRecord> events, boolean addsUpdatedKeys) {
        LivingKeyChanges changes = new LivingKeyChanges(json, table, addsUpdatedKeys);
        for (SourceRecord event : events) {
            send(table, event);
            changes.note(event);
        }
        unsavedKeys.add(changes);
    }

    /**
     * Sends and flushes a snapshot's rows, and stores a digest of each.
     *
     * @param onlyDifferences leaves out the rows whose digests show that the topic has them as they are
     */
    public void writeWithDigests(CapturedTable table, List<SourceRecord> rows, boolean onlyDifferences)
            throws ExecutionException, InterruptedException {
        Map<String, SourceRecord> byKey = new LinkedHashMap<>();
        Map<String, UUID> digests = new HashMap<>();
        for (SourceRecord row : rows) {
            String key = json.payload((Struct) row.key());
            byKey.put(key, row);
            digests.put(
                    key,
                    UUID.nameUUIDFromBytes(json.payload(Objects.requireNonNull(ChangeRecords.after(row)))
                            .getBytes(UTF_8)));
        }
        if (onlyDifferences) {
            Set<String> unchanged = keys.keepUnchanged(table, digests);
            byKey.keySet().removeAll(unchanged);
            digests.keySet().removeAll(unchanged);
        }
        sendChanges(table, List.copyOf(byKey.values()), true);
        flush();
        keys.saveRowDigests(table, digests);
    }

    /** Sends an event that leaves the living keys as they are. */
    public void send(CapturedTable table, SourceRecord event) {
        ProducerRecord<byte[], byte[]> message =
                message(table, event.key(), json.message(event.valueSchema(), event.value()));
        for (Header header : event.headers()) {
            if (header.value() instanceof Struct otherKey) {
                message.headers().add(header.key(), json.payload(otherKey).getBytes(UTF_8));
            }
        }
        Struct row = ChangeRecords.after(event);
        String leftOut = row == null ? null : ColumnProjection.leftOut(row.schema());
        if (leftOut != null) {
            message.headers().add(LeftOutColumns.HEADER, leftOut.getBytes(UTF_8));
        }
        unconfirmed.add(producer.send(message));
    }

    /** Returns when Kafka has all that was sent, and the living keys are stored. */
    public void flush() throws ExecutionException, InterruptedException {
        producer.flush();
        for (Future<RecordMetadata> sent : unconfirmed) {
            sent.get();
        }
        unconfirmed.clear();
        unsavedKeys.forEach(changes -> changes.save(keys));
        unsavedKeys.clear();
    }

    /**
     * Writes a delete for each of the next keys that the table's snapshot has not seen.
     *
     * @param previous what the last call returned; empty at first
     * @param deleteOf makes the event that deletes a key
     * @return the keys deleted; empty when none are left
     */
    public List<LivingKeyStore.Key> deleteVanished(
            CapturedTable table, List<LivingKeyStore.Key> previous, UnaryOperator<Struct> deleteOf)
            throws ExecutionException, InterruptedException {
        List<LivingKeyStore.Key> vanished = keys.vanished(table, previous);
        for (LivingKeyStore.Key stored : vanished) {
            Struct key = json.struct(stored.schema(), stored.payload());
            Struct delete = deleteOf.apply(key);
            // In a table without a key the whole row was stored, and only a row's schema is optional.
            Struct messageKey = key.schema().isOptional() ? null : key;
            unconfirmed.add(producer.send(message(table, messageKey, json.message(delete.schema(), delete))));
        }
        flush();
        keys.remove(table, vanished.stream().map(LivingKeyStore.Key::payload).toList());
        return vanished;
    }

    /**
     * A row that is too large for Kafka would stop the source for good. A note is sent instead, which imports reject.
     */
    private ProducerRecord<byte[], byte[]> message(CapturedTable table, @Nullable Object key, byte[] event) {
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

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
