package dev.varve.expressionworker;

import dev.varve.mapping.evaluation.Evaluation;
import dev.varve.mapping.evaluation.EvaluationWire;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.platform.failure.Failures;
import org.jboss.logging.Logger;

/** Turns every failure of an evaluation into a reply, since a request without a reply would be sent again for ever. */
final class GuardedEvaluator {
    private static final Logger LOG = Logger.getLogger(GuardedEvaluator.class);

    private final LocalEvaluator evaluator = new LocalEvaluator();

    EvaluationWire.Reply evaluate(Evaluation evaluation) {
        try {
            return evaluator.reply(evaluation);
        } catch (OutOfMemoryError e) {
            return EvaluationWire.Reply.TOO_LARGE;
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("an evaluation failed", e);
            return new EvaluationWire.Reply(evaluation.failed("the expression worker failed: " + Failures.cause(e)));
        }
    }
}
