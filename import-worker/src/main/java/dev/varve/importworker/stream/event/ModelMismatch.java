package dev.varve.importworker.stream.event;

import dev.varve.importworker.stream.state.EventId;
import dev.varve.model.error.Refusal;

/**
 * An event that today's model would misread. Its import stages the events before it and stops there, and tries the
 * event again under each later version of the model. In a retry or a reprocess it fails the job.
 */
public final class ModelMismatch extends Refusal {
    private static final long serialVersionUID = 1L;

    private final transient EventId slot;

    /** The reason names the event's place, the cause and the change to the model, but no value of the event. */
    public ModelMismatch(ReceivedRecord delivery, String reason) {
        super(reason);
        this.slot = delivery.eventId();
    }

    public EventId eventId() {
        return slot;
    }
}
