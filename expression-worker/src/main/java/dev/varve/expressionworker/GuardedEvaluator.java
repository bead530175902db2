package dev.varve.expressionworker;

import dev.varve.mapping.evaluation.Evaluation;
import dev.varve.mapping.evaluation.Exchange;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.platform.work.Retry;
import org.jboss.logging.Logger;

/** Turns every failure of an evaluation into a reply, since a request without a reply would be sent again for ever. */
final class GuardedEvaluator {
    private static final Logger LOG = Logger.getLogger(GuardedEvaluator.class);

    private final LocalEvaluator evaluator = new LocalEvaluator();

    Exchange.Reply evaluate(Evaluation evaluation) {
        try {
            return evaluator.reply(evaluation);
        } catch (OutOfMemoryError e) {
            return Exchange.Reply.TOO_LARGE;
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("an evaluation failed", e);
            return new Exchange.Reply(evaluation.failed("the expression worker failed: " + Retry.cause(e)));
        }
    }
}
