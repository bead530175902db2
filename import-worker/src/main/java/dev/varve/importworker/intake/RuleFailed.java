package dev.varve.importworker.intake;

import dev.varve.core.Refusal;
import dev.varve.importworker.mapping.RuleError;
import dev.varve.importworker.sql.stream.Mark;

/** An event broke a rule whose action is to fail. */
public final class RuleFailed extends Refusal {
    private static final long serialVersionUID = 1L;

    private final transient Mark.Slot slot;

    RuleFailed(Delivery delivery, RuleError error) {
        super(message(delivery.place().position(), error));
        this.slot = delivery.slot();
    }

    /** It names no value, since a job's message outlives an erasure. */
    public static String message(String position, RuleError error) {
        return "The event at " + position + " breaks " + error.description() + ". Change the rule or its action.";
    }

    public Mark.Slot slot() {
        return slot;
    }
}
