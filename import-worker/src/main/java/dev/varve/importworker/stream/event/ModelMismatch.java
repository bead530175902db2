package dev.varve.importworker.stream.event;

import dev.varve.importworker.stream.state.EventId;
import dev.varve.model.error.Refusal;
import java.util.Set;

/**
 * Thrown at an event that today's model would misread. A running import stages the events before it and stops there. It
 * tries the event again under each later version of the model. A retry or a reprocess fails instead.
 */
public final class ModelMismatch extends Refusal {
    private static final long serialVersionUID = 1L;

    private final transient EventId eventId;
    private final transient Set<String> lostColumns;

    /**
     * The reason must name the event's place, the cause and the remedy. It must quote no value, since it outlives an
     * erasure.
     */
    public ModelMismatch(ReceivedRecord received, String reason) {
        this(received, reason, Set.of());
    }

    /** For an event that lacks columns which the import reads. Their names are spelled as in the model. */
    public ModelMismatch(ReceivedRecord received, String reason, Set<String> lostColumns) {
        super(reason);
        this.eventId = received.eventId();
        this.lostColumns = lostColumns;
    }

    public Set<String> lostColumns() {
        return lostColumns;
    }

    public EventId eventId() {
        return eventId;
    }
}
