package dev.varve.importworker.job;

import dev.varve.model.Model;
import dev.varve.protocol.message.Query;

/** Answers one kind of query. A bean of this type is found by itself. */
public interface QueryHandler<Q extends Query<A>, A> {
    Class<Q> type();

    /** A {@link dev.varve.model.error.Refusal} reaches the user as it is. */
    A answer(Q query, Model model) throws Exception;
}
