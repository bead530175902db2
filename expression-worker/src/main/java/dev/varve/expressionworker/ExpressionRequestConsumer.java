package dev.varve.expressionworker;

import dev.varve.mapping.evaluation.EvaluationWire;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.kafka.UnreadableRecords;
import dev.varve.protocol.message.Topic;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.inject.Singleton;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/**
 * Answers each request that has not expired.
 *
 * <p>This channel carries bytes and has no deserializer. A request takes up to 16 MB, so it is decoded on the workers'
 * threads and not on the one that polls, and the requests that queue stay in their compact form. The sender of an
 * unreadable request also gets a reply, without which it would wait for ever: see {@code
 * ExpressionRequestConsumerTest}.
 */
@Singleton
class ExpressionRequestConsumer {
    private final GuardedEvaluator evaluator = new GuardedEvaluator();
    private final Bus bus;

    ExpressionRequestConsumer(Bus bus) {
        this.bus = bus;
    }

    @Incoming("expression-requests")
    @Blocking(value = "expressions", ordered = false)
    void receive(ConsumerRecord<String, byte[]> record) throws ExecutionException, InterruptedException {
        EvaluationWire.Request request = UnreadableRecords.tryDecode(
                        Topic.EXPRESSION_REQUESTS,
                        () -> EvaluationWire.read(record.value(), EvaluationWire.Request.class))
                .orElse(null);
        if (request == null) {
            reply(record, EvaluationWire.notUnderstood());
        } else if (request.expiresMillis() >= System.currentTimeMillis()) {
            byte[] reply = EvaluationWire.write(evaluator.evaluate(request.evaluation()));
            reply(
                    record,
                    reply.length > EvaluationWire.MOST_BYTES
                            ? EvaluationWire.write(EvaluationWire.Reply.TOO_LARGE)
                            : reply);
        }
    }

    private void reply(ConsumerRecord<String, byte[]> request, byte[] reply)
            throws ExecutionException, InterruptedException {
        if (request.key() != null) {
            bus.send(Topic.EXPRESSION_RESULTS.kafkaName(), request.key(), reply).get();
        }
    }
}
