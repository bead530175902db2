package dev.varve.importworker.stream.intake;

import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.mapping.outcome.RuleError;
import dev.varve.model.error.Refusal;

/**
 * Thrown at an event that breaks a rule whose action is to fail. A running import stages the events before it, and
 * pauses.
 */
public final class RuleFailed extends Refusal {
    private static final long serialVersionUID = 1L;

    private final transient EventId eventId;

    RuleFailed(ReceivedRecord received, RuleError error) {
        super(message(received.place().position(), error));
        this.eventId = received.eventId();
    }

    /** It quotes no value, since a job's message outlives an erasure. */
    public static String message(String position, RuleError error) {
        return "The event at " + position + " breaks " + error.description() + ". Change the rule or its action.";
    }

    public EventId eventId() {
        return eventId;
    }
}
