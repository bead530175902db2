package dev.varve.importworker.stream.event;

import dev.varve.importworker.stream.state.EventId;
import dev.varve.model.error.Refusal;

/**
 * Thrown at an event that today's model would misread. A running import stages the events before it and stops there. It
 * tries the event again under each later version of the model. A retry or a reprocess fails instead.
 */
public final class ModelMismatch extends Refusal {
    private static final long serialVersionUID = 1L;

    private final transient EventId eventId;

    /**
     * The reason must name the event's place, the cause and the remedy. It must quote no value, since it outlives an
     * erasure.
     */
    public ModelMismatch(ReceivedRecord received, String reason) {
        super(reason);
        this.eventId = received.eventId();
    }

    public EventId eventId() {
        return eventId;
    }
}
