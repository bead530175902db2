package dev.varve.importworker.stream.event;

import dev.varve.events.RawRecord;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.StagedOutput;
import org.jspecify.annotations.Nullable;

/** A Kafka record as it was read, with its partition and offset. */
public record ReceivedRecord(SourcePartition partition, long offset, RawRecord record) {
    public EventId eventId() {
        return new EventId(partition.id(), offset);
    }

    public StagedOutput.Place place() {
        return new StagedOutput.Place(partition.id(), partition.place(offset));
    }

    /** The reject keeps the record, so that {@code varve retry} can map it again. The key and the time may be unknown. */
    public RejectedRow reject(int importId, @Nullable String key, @Nullable Long time, String reason) {
        RejectedRow.Event event = new RejectedRow.Event(partition.id(), offset, record.toBytes());
        return new RejectedRow(importId, key, time, partition.place(offset), reason, record.text(), event);
    }
}
