package dev.varve.importworker.stream.kafka;

import com.google.common.collect.Iterables;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Records that were read together, and how far that has moved their partitions.
 *
 * @param nextOffsets for each partition that has moved, the offset at which to read on. Transaction markers take
 *     offsets too, so a partition can move without a record.
 */
public record RecordBatch(List<ReceivedRecord> records, Map<SourcePartition, Long> nextOffsets) {
    /** This batch cut off before that event, in all partitions. */
    public RecordBatch before(EventId event) {
        return first(Iterables.indexOf(records, record -> record.eventId().equals(event)));
    }

    /** This batch cut off after so many records. */
    public RecordBatch first(int count) {
        Map<SourcePartition, Long> cut = new HashMap<>(nextOffsets);
        records.subList(count, records.size())
                .forEach(record -> cut.merge(record.partition(), record.offset(), Math::min));
        return new RecordBatch(records.subList(0, count), cut);
    }

    /** This batch with the event's own partition cut off before it. The other partitions keep their records. */
    public RecordBatch endingPartitionAt(EventId event) {
        Map<SourcePartition, Long> cut = new HashMap<>(nextOffsets);
        cut.replaceAll((partition, next) -> partition.id() == event.partitionId() ? event.offset() : next);
        List<ReceivedRecord> kept = records.stream()
                .filter(record -> record.partition().id() != event.partitionId() || record.offset() < event.offset())
                .toList();
        return new RecordBatch(kept, cut);
    }
}
