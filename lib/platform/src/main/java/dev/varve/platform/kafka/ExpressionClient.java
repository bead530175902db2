package dev.varve.platform.kafka;

import com.google.common.collect.Comparators;
import dev.varve.mapping.evaluation.Evaluation;
import dev.varve.mapping.evaluation.EvaluationWire;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.Topic;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Has the expression worker evaluate a batch.
 *
 * <p>A request waits in Kafka until a worker takes it, and workers skip requests that have expired. It is sent again
 * only after it has expired, each time with twice the lifetime. So a worker that was slow or away finds only one copy
 * to work on.
 */
@Singleton
public class ExpressionClient implements Evaluator {
    private static final Duration UNANSWERED_EVERY = Duration.ofSeconds(2);
    private static final Duration FIRST_LIFETIME = Duration.ofSeconds(30);
    private static final Duration LONGEST_LIFETIME = Duration.ofMinutes(30);

    private final Bus bus;
    private final ReplyListener replies;

    ExpressionClient(Bus bus, OwnCluster cluster) {
        this.bus = bus;
        this.replies = new ReplyListener(cluster, Topic.EXPRESSION_RESULTS);
    }

    @Override
    public Request start(Evaluation evaluation) {
        return new Request(evaluation);
    }

    private List<Evaluation.Result> evaluate(Evaluation evaluation, Runnable unanswered) throws InterruptedException {
        try (Request request = start(evaluation)) {
            return request.results(unanswered);
        }
    }

    /** The request for one evaluation. It is sent at once, unless the listener for replies is still starting. */
    public final class Request implements Pending {
        private final Evaluation evaluation;
        private final ReplyListener.Mailbox mailbox = replies.open();
        private Duration lifetime = FIRST_LIFETIME;
        private Instant expiry = Instant.MIN;
        private CompletableFuture<Void> sent = CompletableFuture.completedFuture(null);
        private boolean tooLarge;

        private Request(Evaluation evaluation) {
            this.evaluation = evaluation;
            if (replies.listening()) {
                send();
            }
        }

        /**
         * Waits for as long as no worker answers, so never call it inside a transaction. An evaluation that is too
         * large for one message is split in halves.
         */
        @Override
        public List<Evaluation.Result> results(Runnable unanswered) throws InterruptedException {
            List<Evaluation.Result> results = reply(unanswered);
            if (results != null) {
                return results;
            }
            if (evaluation.rows() <= 1) {
                return evaluation.failed("the row's inputs or results are past the limit of "
                        + (EvaluationWire.MOST_BYTES >> 20) + " MB for expressions");
            }
            int half = evaluation.rows() / 2;
            return evaluation.join(List.of(
                    evaluate(evaluation.slice(0, half), unanswered),
                    evaluate(evaluation.slice(half, evaluation.rows()), unanswered)));
        }

        @Override
        public void close() {
            mailbox.close();
        }

        /** As {@link #results}, but null if the request or its reply is too large for one message. */
        public @Nullable List<Evaluation.Result> reply(Runnable unanswered) throws InterruptedException {
            while (!replies.awaitListening(UNANSWERED_EVERY)) {
                unanswered.run();
            }
            while (true) {
                if (!tooLarge && (Instant.now().isAfter(expiry) || sent.isCompletedExceptionally())) {
                    send();
                }
                if (tooLarge) {
                    return null;
                }
                byte[] reply = mailbox.await(UNANSWERED_EVERY);
                if (reply != null) {
                    return UnreadableRecords.tryDecode(
                                    Topic.EXPRESSION_RESULTS,
                                    () -> EvaluationWire.read(reply, EvaluationWire.Reply.class))
                            .orElseThrow(() -> new Refusal("The expression worker and this service don't understand"
                                    + " each other. Upgrade all services to the same version of Varve."))
                            .results();
                }
                unanswered.run();
            }
        }

        private void send() {
            expiry = Instant.now().plus(lifetime);
            lifetime = Comparators.min(lifetime.multipliedBy(2), LONGEST_LIFETIME);
            byte[] request = EvaluationWire.write(new EvaluationWire.Request(expiry.toEpochMilli(), evaluation));
            tooLarge = request.length > EvaluationWire.MOST_BYTES;
            if (!tooLarge) {
                sent = bus.send(Topic.EXPRESSION_REQUESTS.kafkaName(), mailbox.id(), request);
            }
        }
    }

    @PreDestroy
    void close() {
        replies.close();
    }
}
