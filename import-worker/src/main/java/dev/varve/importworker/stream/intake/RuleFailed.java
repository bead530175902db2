package dev.varve.importworker.stream.intake;

import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.mapping.outcome.RuleError;
import dev.varve.model.error.Refusal;

/** An event broke a rule whose action is to fail. */
public final class RuleFailed extends Refusal {
    private static final long serialVersionUID = 1L;

    private final transient EventId slot;

    RuleFailed(ReceivedRecord delivery, RuleError error) {
        super(message(delivery.place().position(), error));
        this.slot = delivery.eventId();
    }

    /** It names no value, since a job's message outlives an erasure. */
    public static String message(String position, RuleError error) {
        return "The event at " + position + " breaks " + error.description() + ". Change the rule or its action.";
    }

    public EventId eventId() {
        return slot;
    }
}
