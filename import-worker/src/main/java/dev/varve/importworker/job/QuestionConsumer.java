package dev.varve.importworker.job;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.json.Json;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.kafka.Bus;
import dev.varve.protocol.message.Answer;
import dev.varve.protocol.message.Query;
import dev.varve.protocol.message.Question;
import io.quarkus.arc.All;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/**
 * Receives the model service's questions about sources. It stores each answer, which may quote rows, and sends only
 * that it is ready.
 */
@Singleton
class QuestionConsumer {
    private static final Logger LOG = Logger.getLogger(QuestionConsumer.class);

    /** A question is asked again until it is answered; a slow one must not be worked on twice. */
    private final Set<String> beingAnswered = ConcurrentHashMap.newKeySet();

    private final List<QueryHandler<?, ?>> handlers;
    private final CurrentModel models;
    private final AnswerTable table;
    private final Bus bus;

    QuestionConsumer(@All List<QueryHandler<?, ?>> handlers, CurrentModel models, AnswerTable table, Bus bus) {
        this.handlers = handlers;
        this.models = models;
        this.table = table;
        this.bus = bus;
    }

    @Incoming("questions")
    @Acknowledgment(Acknowledgment.Strategy.PRE_PROCESSING)
    @Blocking(ordered = false)
    void receive(Question question) {
        if (!beingAnswered.add(question.id())) {
            return;
        }
        try {
            table.put(question.id(), answer(question));
            var unused = bus.send(new Answer.Ready(question.id()));
        } catch (RuntimeException e) {
            LOG.warn("an answer could not be stored", e);
        } finally {
            beingAnswered.remove(question.id());
        }
    }

    private Answer answer(Question question) {
        try {
            QueryHandler<?, ?> handler = handlers.stream()
                    .filter(candidate -> candidate.type().isInstance(question.query()))
                    .findFirst()
                    .orElseThrow();
            // A question from before a restore may name a version that never comes.
            Model model = models.atLeast(Math.min(question.modelVersion(), models.currentVersion()));
            Object body = answer(handler, question.query(), model);
            return new Answer(Json.MAPPER.valueToTree(body), null);
        } catch (Refusal e) {
            return new Answer(null, e.getMessage());
        } catch (Exception e) {
            LOG.error("a question could not be answered", e);
            return new Answer(null, "The import worker failed: " + Failures.cause(e));
        }
    }

    private static <Q extends Query<A>, A> A answer(QueryHandler<Q, A> handler, Query<?> query, Model model)
            throws Exception {
        return handler.answer(handler.type().cast(query), model);
    }
}
