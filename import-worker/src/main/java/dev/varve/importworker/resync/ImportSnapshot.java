package dev.varve.importworker.resync;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.stream.state.EventId;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a resync's snapshots lie among the events of one captured import. The source's ordinary changes lie between them.
 *
 * @param instants the snapshots' times, in microseconds
 * @param parts by the id of a partition. A table whose topic the import has never had an event from has none.
 * @param changes for an import with joins and a {@code time} column, the ordinary changes within those parts; null for
 *     any other, whose observations tell their source's time
 */
record ImportSnapshot(
        int importId,
        Set<Long> instants,
        Map<Integer, Part> parts,
        @Nullable Set<EventId> changes) {
    /** The offsets of a topic that were written during the snapshots; {@code end} is excluded. */
    record Part(String topic, long start, long end) {}

    long lastInstant() {
        return Collections.max(instants);
    }

    /** Whether the event came with the snapshots or after them. */
    boolean isFresh(Observation event) {
        Part part = parts.get(event.partition());
        return part != null && event.offset() >= part.start();
    }

    /** Whether a snapshot caused the observation, and no ordinary change. */
    boolean caused(Observation event) {
        Part part = parts.get(event.partition());
        if (part == null) {
            return false;
        }
        return instants.contains(Origin.sourceTime(event.origin(), Objects.requireNonNull(event.time())))
                || (changes != null
                        && event.offset() >= part.start()
                        && event.offset() < part.end()
                        && !changes.contains(new EventId(event.partition(), event.offset())));
    }
}
