package dev.varve.expressionworker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.mapping.evaluation.Evaluation;
import dev.varve.mapping.evaluation.EvaluationWire;
import dev.varve.model.value.ValueType;
import dev.varve.protocol.message.Topic;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class ExpressionRequestConsumerTest {
    private static final Evaluation UPPER = new Evaluation(
            1,
            Collections.singletonList(new String[] {"a"}),
            List.of(new Evaluation.Step("`x`.str.upper()", Map.of("x", 0), ValueType.TEXT)));

    private final Map<String, byte[]> replies = new HashMap<>();
    private final ExpressionRequestConsumer consumer = new ExpressionRequestConsumer((topic, key, value) -> {
        replies.put(key, value);
        return CompletableFuture.completedFuture(null);
    });

    @Test
    void answersEveryRequestThatHasNotExpiredEvenAnUnreadableOne() throws Exception {
        receive("expired", EvaluationWire.write(new EvaluationWire.Request(0, UPPER)));
        receive("of a later format", new byte[] {99});
        receive("waited for", EvaluationWire.write(new EvaluationWire.Request(Long.MAX_VALUE, UPPER)));

        assertThat(replies)
                .containsOnlyKeys("of a later format", "waited for")
                .containsEntry("of a later format", EvaluationWire.notUnderstood());
        assertThat(EvaluationWire.read(Objects.requireNonNull(replies.get("waited for")), EvaluationWire.Reply.class)
                        .results())
                .singleElement()
                .satisfies(result -> assertThat(result.values()).containsExactly("A"));
    }

    private void receive(String key, byte[] request) throws Exception {
        consumer.receive(new ConsumerRecord<>(Topic.EXPRESSION_REQUESTS.kafkaName(), 0, 0, key, request));
    }
}
