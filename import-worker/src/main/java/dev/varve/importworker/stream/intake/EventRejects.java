package dev.varve.importworker.stream.intake;

import dev.varve.fold.observation.Observation;
import dev.varve.importworker.staging.ErasedKeys;
import dev.varve.importworker.staging.Rejects;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.state.StagedOutput;
import dev.varve.model.value.Times;
import org.jspecify.annotations.Nullable;

/** Sets events aside, without bringing back what was erased. */
public record EventRejects(int importId, ErasedKeys forgotten, StagedOutput output) {
    private static final String NOT_KEPT = "the event can't be read, and is not kept since its key was erased";

    public void add(DatedEvent arrival, @Nullable String key, String reason) {
        ReceivedRecord delivery = arrival.received();
        // An event that can't be read has no time by which to tell it from a replay.
        if (arrival.header().kind() == Observation.Kind.ABSENT && forgotten.covers(key, Times.BEGIN)) {
            add(delivery, null, NOT_KEPT, "", new byte[0]);
        } else if (!forgotten.covers(key, arrival.header().time())) {
            add(
                    delivery,
                    key,
                    reason,
                    delivery.record().text(),
                    delivery.record().toBytes());
        }
    }

    /** For an event whose key is not known. */
    public void add(ReceivedRecord delivery, String reason) {
        add(delivery, null, reason, delivery.record().text(), delivery.record().toBytes());
    }

    private void add(ReceivedRecord delivery, @Nullable String key, String reason, String data, byte[] record) {
        Rejects.Event event = new Rejects.Event(delivery.partition().id(), delivery.offset(), record);
        output.rejects().add(new Rejects.Reject(importId, key, delivery.place().position(), reason, data, event));
    }
}
