package dev.varve.importworker.stream.read;

import dev.varve.events.Event;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.kafka.PartitionCursor;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.state.SourcePartition;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An import on its way to a stop, after one of its lanes has met an event that doesn't fit the model. The other lanes
 * are first read up to that event's time, and what a join has kept is staged. Those older events fit today's model,
 * and the mended one may not read all that they say.
 */
final class PendingStop {
    private final DatedEventReader decoder;
    private final Map<String, TopicExtent> extents;
    private final Set<Integer> heldLanes = new HashSet<>();
    private String reason = "";
    private long time = Long.MAX_VALUE;

    /** {@code extents} says where the topics ended when the event was met. No lane need be read further. */
    PendingStop(DatedEventReader decoder, Map<String, TopicExtent> extents) {
        this.decoder = decoder;
        this.extents = extents;
    }

    /** Holds the lane of the pull's mismatched event before it. Of several, the earliest gives the stop its reason. */
    PartitionCursor.Pull holdAt(ModelMismatch mismatch, PartitionCursor.Pull pull) {
        long eventTime = decoder.of(pull.deliveries().stream()
                        .filter(delivery -> delivery.eventId().equals(mismatch.eventId()))
                        .toList())
                .mapToLong(PendingStop::sourceTime)
                .findFirst()
                .orElse(time);
        if (heldLanes.isEmpty() || eventTime < time) {
            time = eventTime;
            reason = mismatch.getMessage();
        }
        heldLanes.add(mismatch.eventId().partitionId());
        return withoutLaterEvents(pull.endingLaneAt(mismatch.eventId()));
    }

    /** Holds each lane that is not held yet before its first event that happened after the stop's. */
    PartitionCursor.Pull withoutLaterEvents(PartitionCursor.Pull whole) {
        PartitionCursor.Pull pull = whole;

        for (Iterator<DatedEvent> events = decoder.of(whole.deliveries()).iterator(); events.hasNext(); ) {
            DatedEvent event = events.next();
            if (sourceTime(event) > time
                    && heldLanes.add(event.received().partition().id())) {
                pull = pull.endingLaneAt(event.received().eventId());
            }
        }

        return pull;
    }

    /** Those of the lanes that may still have earlier events. */
    List<SourcePartition> unfinished(List<SourcePartition> lanes) {
        return lanes.stream()
                .filter(lane -> !heldLanes.contains(lane.id()) && lane.next() < endOf(lane))
                .toList();
    }

    String reason() {
        return reason;
    }

    private long endOf(SourcePartition lane) {
        return extents.getOrDefault(lane.topic(), TopicExtent.MISSING).partitions().stream()
                .filter(partition -> partition.number() == lane.partition())
                .mapToLong(TopicExtent.Partition::end)
                .findFirst()
                .orElse(0);
    }

    private static long sourceTime(DatedEvent arrival) {
        return arrival.event() instanceof Event.Change change
                ? change.micros()
                : arrival.header().time();
    }
}
