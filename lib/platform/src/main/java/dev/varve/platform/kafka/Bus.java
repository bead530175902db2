package dev.varve.platform.kafka;

import dev.varve.model.json.Json;
import dev.varve.protocol.message.Message;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;

/**
 * Sends records to Varve's own topics at once. A message that must be sent if and only if a transaction commits goes
 * through an outbox instead.
 */
@FunctionalInterface
public interface Bus {
    /** Completes when Kafka has the record. */
    CompletableFuture<Void> send(String topic, String key, byte[] value);

    default CompletableFuture<Void> send(Message message) {
        return send(
                message.topic().kafkaName(), message.key(), Json.write(message).getBytes(StandardCharsets.UTF_8));
    }
}
