package dev.varve.platform.kafka;

import dev.varve.core.batch.Evaluation;
import jakarta.inject.Singleton;
import java.util.List;

/** Has the expression worker evaluate a batch. */
@Singleton
public class Expressions {
    /**
     * One result for each step. It asks again for as long as no worker answers, and runs {@code unanswered} each
     * time, which may throw to give up. Never call it inside a transaction.
     */
    public List<Evaluation.Result> evaluate(Evaluation evaluation, Runnable unanswered) throws InterruptedException {
        throw new UnsupportedOperationException();
    }
}
