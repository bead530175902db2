package dev.varve.mapping.evaluation;

import java.util.List;

/** Evaluates a batch's expressions, either in this process or by asking the expression worker. */
public interface Evaluator {
    /** Starts the evaluation, so that the caller can do something else before it waits for the results. */
    Pending start(Evaluation evaluation);

    /** An evaluation that may still be under way. Closing it gives it up. */
    interface Pending extends AutoCloseable {
        /**
         * Waits for the results, one for each step.
         *
         * @param unanswered runs now and then while no answer comes, and may throw to give up
         */
        List<Evaluation.Result> results(Runnable unanswered) throws InterruptedException;

        @Override
        default void close() {}
    }
}
