package dev.varve.expressionworker;

import dev.varve.core.batch.Exchange;
import dev.varve.core.message.Topic;
import dev.varve.platform.kafka.Bus;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.inject.Singleton;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Answers each request that someone still waits for. */
@Singleton
class Requests {
    private final Evaluator evaluator = new Evaluator();
    private final Bus bus;

    Requests(Bus bus) {
        this.bus = bus;
    }

    @Incoming("expression-requests")
    @Blocking(value = "expressions", ordered = false)
    void take(ConsumerRecord<String, byte[]> record) throws ExecutionException, InterruptedException {
        Exchange.Request request = Exchange.read(record.value(), Exchange.Request.class);
        if (request.expiresMillis() < System.currentTimeMillis()) {
            return;
        }
        byte[] reply = Exchange.write(evaluator.evaluate(request.evaluation()));
        bus.send(
                        Topic.EXPRESSION_RESULTS.kafkaName(),
                        record.key(),
                        reply.length > Exchange.MOST_BYTES ? Exchange.write(Exchange.Reply.TOO_LARGE) : reply)
                .get();
    }
}
