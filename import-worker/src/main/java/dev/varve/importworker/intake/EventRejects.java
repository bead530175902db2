package dev.varve.importworker.intake;

import dev.varve.core.fold.Observation;
import dev.varve.core.value.Times;
import dev.varve.importworker.sql.Forgotten;
import dev.varve.importworker.sql.Rejects;
import dev.varve.importworker.sql.stream.Output;
import org.jspecify.annotations.Nullable;

/** Sets events aside, without bringing back what was erased. */
public record EventRejects(int importId, Forgotten forgotten, Output output) {
    private static final String NOT_KEPT = "the event can't be read, and is not kept since its key was erased";

    public void add(Arrival arrival, @Nullable String key, String reason) {
        Delivery delivery = arrival.delivery();
        // An event that can't be read has no time by which to tell it from a replay.
        if (arrival.mark().kind() == Observation.Kind.ABSENT && forgotten.covers(key, Times.BEGIN)) {
            add(delivery, null, NOT_KEPT, "", new byte[0]);
        } else if (!forgotten.covers(key, arrival.mark().time())) {
            add(
                    delivery,
                    key,
                    reason,
                    delivery.record().text(),
                    delivery.record().toBytes());
        }
    }

    /** For an event whose key is not known. */
    public void add(Delivery delivery, String reason) {
        add(delivery, null, reason, delivery.record().text(), delivery.record().toBytes());
    }

    private void add(Delivery delivery, @Nullable String key, String reason, String data, byte[] record) {
        Rejects.Event event = new Rejects.Event(delivery.lane().id(), delivery.offset(), record);
        output.rejects().add(new Rejects.Reject(importId, key, delivery.place().position(), reason, data, event));
    }
}
