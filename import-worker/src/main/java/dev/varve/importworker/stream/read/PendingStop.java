package dev.varve.importworker.stream.read;

import dev.varve.events.Event;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.state.SourcePartition;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A stream on its way to a stop, after one partition has met an event that doesn't fit the model.
 *
 * <p>The other partitions are first read up to that event's time. For example, if a column was dropped at 10:00, their
 * events from before 10:00 still have it. They fit today's model, and the mended one might no longer read that column.
 */
final class PendingStop {
    private final DatedEventReader reader;
    private final Map<String, TopicExtent> extents;

    /** The ids of the partitions that have reached the stop's time, and are read no further. */
    private final Set<Integer> held = new HashSet<>();

    private String reason = "";
    private Set<String> lostColumns = Set.of();
    private long stopTime = Long.MAX_VALUE;

    /** {@code extents} says where the topics ended when the event was met. No partition need be read beyond that. */
    PendingStop(DatedEventReader reader, Map<String, TopicExtent> extents) {
        this.reader = reader;
        this.extents = extents;
    }

    /**
     * Returns the batch without the mismatched event and all that is later. If several partitions meet such an event,
     * the earliest gives the stop its time and its reason.
     */
    RecordBatch holdAt(ModelMismatch mismatch, RecordBatch batch) {
        List<ReceivedRecord> mismatched = batch.records().stream()
                .filter(record -> record.eventId().equals(mismatch.eventId()))
                .toList();
        long time = reader.of(mismatched)
                .mapToLong(PendingStop::sourceTime)
                .findFirst()
                .orElse(stopTime);
        if (held.isEmpty() || time < stopTime) {
            stopTime = time;
            reason = mismatch.getMessage();
            lostColumns = mismatch.lostColumns();
        }
        held.add(mismatch.eventId().partitionId());
        return withoutLaterEvents(batch.endingPartitionAt(mismatch.eventId()));
    }

    /** Ends each partition that is not held yet before its first event that is later than the stop, and holds it. */
    RecordBatch withoutLaterEvents(RecordBatch whole) {
        RecordBatch batch = whole;
        for (Iterator<DatedEvent> events = reader.of(whole.records()).iterator(); events.hasNext(); ) {
            DatedEvent event = events.next();
            if (sourceTime(event) > stopTime
                    && held.add(event.received().partition().id())) {
                batch = batch.endingPartitionAt(event.received().eventId());
            }
        }
        return batch;
    }

    /** Those of the partitions that may still have earlier events. */
    List<SourcePartition> unfinished(List<SourcePartition> partitions) {
        return partitions.stream()
                .filter(partition -> !held.contains(partition.id()) && partition.next() < endOf(partition))
                .toList();
    }

    String reason() {
        return reason;
    }

    Set<String> lostColumns() {
        return lostColumns;
    }

    private long endOf(SourcePartition partition) {
        return extents.getOrDefault(partition.topic(), TopicExtent.MISSING)
                .partition(partition.partition())
                .map(TopicExtent.Partition::end)
                .orElse(0L);
    }

    /** When the source logged the event, whatever date a {@code time} column gives it. */
    private static long sourceTime(DatedEvent dated) {
        return dated.event() instanceof Event.Change change
                ? change.micros()
                : dated.header().time();
    }
}
