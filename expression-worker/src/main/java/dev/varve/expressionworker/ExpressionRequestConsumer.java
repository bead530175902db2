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

/** Answers each request that someone still waits for. */
@Singleton
class ExpressionRequestConsumer {
    private final GuardedEvaluator evaluator = new GuardedEvaluator();
    private final Bus bus;

    ExpressionRequestConsumer(Bus bus) {
        this.bus = bus;
    }

    @Incoming("expression-requests")
    @Blocking(value = "expressions", ordered = false)
    void take(ConsumerRecord<String, byte[]> record) throws ExecutionException, InterruptedException {
        EvaluationWire.Request request = UnreadableRecords.decode(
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
