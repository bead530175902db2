package dev.varve.platform.kafka;

import dev.varve.model.json.Json;
import dev.varve.protocol.message.Message;
import io.smallrye.reactive.messaging.MutinyEmitter;
import io.smallrye.reactive.messaging.kafka.KafkaRecord;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

/** Sends to Varve's own topics. What must follow a commit goes through an outbox instead. */
@Singleton
public class Bus {
    private final MutinyEmitter<byte[]> emitter;

    Bus(@Channel("bus") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) MutinyEmitter<byte[]> emitter) {
        this.emitter = emitter;
    }

    /** Completes when Kafka has the message. */
    public CompletableFuture<Void> send(Message message) {
        return send(
                message.topic().kafkaName(), message.key(), Json.write(message).getBytes(StandardCharsets.UTF_8));
    }

    public CompletableFuture<Void> send(String topic, String key, byte[] value) {
        return emitter.sendMessage(KafkaRecord.of(topic, key, value)).subscribeAsCompletionStage();
    }
}
