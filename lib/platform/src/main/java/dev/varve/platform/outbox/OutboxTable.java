package dev.varve.platform.outbox;

import com.google.common.base.Preconditions;
import dev.varve.model.json.Json;
import dev.varve.protocol.message.Message;
import dev.varve.protocol.message.Topic;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A service's table {@code outbox}, and the view {@code messages} through which other services read it. */
record OutboxTable(String schema) {
    private static final Set<String> SCHEMAS = Set.of("model", "stg", "cor");

    /** The schema goes into SQL, and may come from a Kafka record. */
    OutboxTable {
        Preconditions.checkArgument(SCHEMAS.contains(schema), "no outbox has that schema");
    }

    /** @param payload the whole message, as JSON */
    record Unsent(long id, String topic, String key, long job, String payload, UUID reference) {}

    record StoredMessage(long job, String payload) {}

    String name() {
        return schema + ".outbox";
    }

    void insert(Handle transaction, Message message, long job, @Nullable Long batch) {
        transaction.execute(
                "INSERT INTO " + name() + " (job, batch, topic, key, payload) VALUES (?, ?::bigint, ?, ?, ?)",
                job,
                batch,
                message.topic().kafkaName(),
                message.key(),
                Json.write(message));
    }

    List<Unsent> oldestUnsent(Handle handle, int limit) {
        return handle.select("""
                        SELECT id, topic, key, job, payload, reference FROM %s
                        WHERE NOT sent ORDER BY id LIMIT %d""".formatted(name(), limit)).mapTo(Unsent.class).list();
    }

    void markSent(Handle handle, List<Unsent> messages) {
        handle.createUpdate("UPDATE " + name() + " SET sent = true WHERE id = ANY(:ids)")
                .bindArray("ids", Long.class, messages.stream().map(Unsent::id).toList())
                .execute();
    }

    void markAllUnsent(Handle handle) {
        handle.execute("UPDATE " + name() + " SET sent = false WHERE sent");
    }

    /** Deletes the sent messages whose job has ended, or has counted their batch. */
    void prune(Handle handle) {
        // Before the first message, the model service may not have made its view yet.
        if (handle.select("SELECT EXISTS (SELECT FROM " + name() + ")")
                .mapTo(boolean.class)
                .one()) {
            handle.execute("""
                    DELETE FROM %s o
                    WHERE sent AND NOT EXISTS (
                        SELECT FROM model.awaited_jobs j
                        WHERE j.id = o.job AND (o.batch IS NULL OR o.batch > j.last_batch))""".formatted(name()));
        }
    }

    Optional<StoredMessage> find(Handle handle, Topic topic, UUID reference) {
        return handle.select(
                        "SELECT job, payload FROM " + schema + ".messages WHERE reference = ? AND topic = ?",
                        reference,
                        topic.kafkaName())
                .mapTo(StoredMessage.class)
                .findOne();
    }
}
