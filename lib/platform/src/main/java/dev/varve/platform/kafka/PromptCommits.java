package dev.varve.platform.kafka;

import com.google.common.reflect.Reflection;
import io.smallrye.common.annotation.Identifier;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.kafka.KafkaConnectorIncomingConfiguration;
import io.smallrye.reactive.messaging.kafka.KafkaConsumer;
import io.smallrye.reactive.messaging.kafka.commit.KafkaCommitHandler;
import io.smallrye.reactive.messaging.kafka.commit.KafkaThrottledLatestProcessedCommit;
import io.vertx.mutiny.core.Vertx;
import jakarta.inject.Singleton;
import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * The connector's own way to commit, without its wait. That holds each partition's first message back until it has
 * asked for the committed offset, and the question waits a second for the next poll to end. It needs no answer, since
 * the consumer has started from that offset anyway.
 */
@Singleton
@Identifier("prompt")
class PromptCommits implements KafkaCommitHandler.Factory {
    @Override
    public KafkaCommitHandler create(
            KafkaConnectorIncomingConfiguration settings,
            Vertx vertx,
            KafkaConsumer<?, ?> consumer,
            BiConsumer<Throwable, Boolean> onFailure) {
        KafkaConsumer<?, ?> unasked = Reflection.newProxy(KafkaConsumer.class, (proxy, method, arguments) -> {
            try {
                return method.getName().equals("committed")
                        ? Uni.createFrom().item(Map.of())
                        : method.invoke(consumer, arguments);
            } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
            }
        });
        return new KafkaThrottledLatestProcessedCommit.Factory().create(settings, vertx, unasked, onFailure);
    }
}
