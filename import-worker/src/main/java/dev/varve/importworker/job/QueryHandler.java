package dev.varve.importworker.job;

import dev.varve.model.Model;
import dev.varve.protocol.message.Query;

/** Answers one kind of query. Make it a bean; it needs no registration. */
public interface QueryHandler<Q extends Query<A>, A> {
    Class<Q> type();

    /** The message of a {@link dev.varve.model.error.Refusal} reaches the user as it is. */
    A answer(Q query, Model model) throws Exception;
}
