package dev.varve.importworker.stream.event;

import dev.varve.events.RawRecord;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.mapping.outcome.StagedOutput;

/** A Kafka record as it was read, with its partition and offset. */
public record ReceivedRecord(SourcePartition partition, long offset, RawRecord record) {
    public EventId eventId() {
        return new EventId(partition.id(), offset);
    }

    public StagedOutput.Place place() {
        return new StagedOutput.Place(partition.id(), partition.place(offset));
    }
}
