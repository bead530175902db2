package dev.varve.modelservice.workers;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.varve.model.error.Refusal;
import dev.varve.model.json.Json;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.kafka.OwnCluster;
import dev.varve.platform.kafka.ReplyListener;
import dev.varve.protocol.message.Answer;
import dev.varve.protocol.message.Query;
import dev.varve.protocol.message.Question;
import dev.varve.protocol.message.Topic;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;

/**
 * Asks an import worker about a source, which only import workers can reach. A question is sent again, with growing
 * pauses, until it is answered.
 */
@Singleton
public class ImportWorkerClient {
    private static final Duration FIRST_RESEND = Duration.ofSeconds(2);
    private static final Duration LONGEST_RESEND = Duration.ofSeconds(30);

    private final Bus bus;
    private final ReplyListener replies;
    private final AnswerStore answers;

    ImportWorkerClient(Bus bus, OwnCluster cluster, AnswerStore answers) {
        this.answers = answers;
        this.bus = bus;
        this.replies = new ReplyListener(cluster, Topic.ANSWERS);
    }

    /**
     * Asks until a worker that knows that version of the model answers.
     *
     * @throws Refusal with the worker's reason, or if none has answered in time
     */
    public <A> A ask(Query<A> query, int modelVersion, Duration timeout) throws InterruptedException {
        Stopwatch asking = Stopwatch.createStarted();
        if (!replies.awaitListening(timeout)) {
            throw new Refusal("Kafka did not answer within " + timeout.toSeconds() + " s. Check that it is running.");
        }
        try (ReplyListener.Mailbox mailbox = replies.open()) {
            Duration patience = FIRST_RESEND;
            do {
                var unused = bus.send(new Question(mailbox.id(), modelVersion, query)); // a lost one is sent again
                boolean ready = mailbox.await(Comparators.min(patience, timeout.minus(asking.elapsed()))) != null;
                Optional<Answer> answer = ready ? answers.find(mailbox.id()) : Optional.empty();
                if (answer.isPresent()) {
                    return body(answer.get(), query.answerType());
                }
                patience = Comparators.min(patience.multipliedBy(2), LONGEST_RESEND);
            } while (asking.elapsed().compareTo(timeout) < 0);
        }
        throw new Refusal("No import worker answered within " + timeout.toSeconds()
                + " s. Check that one is running and reaches Kafka, then try again.");
    }

    private static <A> A body(Answer answer, Class<A> type) {
        if (answer.refusal() != null) {
            throw new Refusal(answer.refusal());
        }
        return Json.MAPPER.convertValue(answer.body(), type);
    }

    @PreDestroy
    void close() {
        replies.close();
    }
}
