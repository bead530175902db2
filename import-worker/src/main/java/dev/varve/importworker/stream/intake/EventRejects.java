package dev.varve.importworker.stream.intake;

import dev.varve.events.RawRecord;
import dev.varve.fold.observation.Observation;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.mapping.outcome.RejectedRow;
import org.jspecify.annotations.Nullable;

/** Makes the reject of an event. It keeps the event's record, so that {@code varve retry} can map it again. */
public final class EventRejects {
    private EventRejects() {}

    public static RejectedRow of(int importId, DatedEvent event, @Nullable String key, String reason) {
        boolean unreadable = event.header().kind() == Observation.Kind.ABSENT;
        return of(
                importId,
                event.received(),
                key,
                unreadable ? null : event.header().time(),
                reason);
    }

    /** For a record whose key and time are not known. */
    public static RejectedRow of(int importId, ReceivedRecord received, String reason) {
        return of(importId, received, null, null, reason);
    }

    private static RejectedRow of(
            int importId, ReceivedRecord received, @Nullable String key, @Nullable Long time, String reason) {
        RawRecord record = received.record();
        RejectedRow.Event event = new RejectedRow.Event(received.partition().id(), received.offset(), record.toBytes());
        return new RejectedRow(importId, key, time, received.place().position(), reason, record.text(), event);
    }
}
