package dev.varve.importworker.job;

import dev.varve.core.message.Query;
import dev.varve.core.model.Model;

/** Answers one kind of query. A bean of this type is found by itself. */
public interface QueryHandler<Q extends Query<A>, A> {
    Class<Q> type();

    /** A {@link dev.varve.core.Refusal} reaches the user as it is. */
    A answer(Q query, Model model) throws Exception;
}
