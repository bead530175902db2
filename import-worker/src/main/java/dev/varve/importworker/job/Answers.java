package dev.varve.importworker.job;

import dev.varve.core.Refusal;
import dev.varve.core.message.Answer;
import dev.varve.core.message.Json;
import dev.varve.core.message.Query;
import dev.varve.core.message.Question;
import dev.varve.core.model.Model;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.work.Retry;
import io.quarkus.arc.All;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Answers the model service's questions about sources. */
@Singleton
class Answers {
    private static final Logger LOG = Logger.getLogger(Answers.class);

    /** A question is asked again until it is answered; a slow one must not be worked on twice. */
    private final Set<String> open = ConcurrentHashMap.newKeySet();

    private final List<QueryHandler<?, ?>> handlers;
    private final CurrentModel models;
    private final Bus bus;

    Answers(@All List<QueryHandler<?, ?>> handlers, CurrentModel models, Bus bus) {
        this.handlers = handlers;
        this.models = models;
        this.bus = bus;
    }

    @Incoming("questions")
    @Acknowledgment(Acknowledgment.Strategy.PRE_PROCESSING)
    @Blocking(ordered = false)
    void take(String json) {
        Question question = Json.read(json, Question.class);
        if (open.add(question.id())) {
            var unused = bus.send(answer(question)).whenComplete((sent, failure) -> open.remove(question.id()));
        }
    }

    private Answer answer(Question question) {
        try {
            QueryHandler<?, ?> handler = handlers.stream()
                    .filter(candidate -> candidate.type().isInstance(question.query()))
                    .findFirst()
                    .orElseThrow();
            Object body = answer(handler, question.query(), models.atLeast(question.modelVersion()));
            return new Answer(question.id(), Json.MAPPER.valueToTree(body), null);
        } catch (Refusal e) {
            return new Answer(question.id(), null, e.getMessage());
        } catch (Exception e) {
            LOG.error("a question could not be answered", e);
            return new Answer(question.id(), null, "The import worker failed: " + Retry.cause(e));
        }
    }

    private static <Q extends Query<A>, A> A answer(QueryHandler<Q, A> handler, Query<?> query, Model model)
            throws Exception {
        return handler.answer(handler.type().cast(query), model);
    }
}
