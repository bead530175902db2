package dev.varve.platform.kafka;

import io.smallrye.reactive.messaging.MutinyEmitter;
import io.smallrye.reactive.messaging.kafka.KafkaRecord;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

/** The {@link Bus} of a running service. The channel {@code bus} has no topic of its own, since each record names one. */
@Singleton
class KafkaBus implements Bus {
    private final MutinyEmitter<byte[]> emitter;

    KafkaBus(@Channel("bus") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) MutinyEmitter<byte[]> emitter) {
        this.emitter = emitter;
    }

    @Override
    public CompletableFuture<Void> send(String topic, String key, byte[] value) {
        return emitter.sendMessage(KafkaRecord.of(topic, key, value)).subscribeAsCompletionStage();
    }
}
