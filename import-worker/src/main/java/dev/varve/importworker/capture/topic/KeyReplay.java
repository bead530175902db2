package dev.varve.importworker.capture.topic;

import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.DataException;

/**
 * Brings a table's living keys up to the end of its topic. After a restore the topic has rows that the stored keys
 * lack, and if the source's log is lost too, only a snapshot that knows of them can delete those that have vanished.
 */
public final class KeyReplay {
    private static final Duration POLL = Duration.ofMillis(200);

    private final ConnectJson json = new ConnectJson();
    private final CaptureTopicAdmin topics;
    private final LivingKeyStore keys;

    public KeyReplay(CaptureTopicAdmin topics, LivingKeyStore keys) {
        this.topics = topics;
        this.keys = keys;
    }

    public void run(Table table) throws Exception {
        topics.ensure(List.of(table.topic()));
        long end = topics.end(table.topic());
        TopicPartition partition = new TopicPartition(table.topic(), 0);
        try (Consumer<byte[], byte[]> consumer = topics.consumer()) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, Math.min(table.snapshotOffset(), end));
            while (consumer.position(partition) < end) {
                LivingKeyChanges changes = new LivingKeyChanges(json, true);
                consumer.poll(POLL).forEach(event -> note(event, changes));
                changes.save(table, keys);
            }
        }
    }

    private void note(ConsumerRecord<byte[], byte[]> event, LivingKeyChanges changes) {
        try {
            changes.note(json.read(event.key(), event.value()));
        } catch (DataException tooLarge) {
            // Only a note stands in the topic, so that row has reached no entity.
        }
    }
}
