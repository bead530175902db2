package dev.varve.importworker.stream.event;

import dev.varve.events.RawRecord;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StagedOutput;

/** A record, and where it lies. */
public record ReceivedRecord(SourcePartition lane, long offset, RawRecord record) {
    public EventHeader.Slot slot() {
        return new EventHeader.Slot(lane.id(), offset);
    }

    public StagedOutput.Place place() {
        return new StagedOutput.Place(lane.id(), lane.place(offset));
    }
}
