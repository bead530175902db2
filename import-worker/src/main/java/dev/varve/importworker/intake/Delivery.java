package dev.varve.importworker.intake;

import dev.varve.importworker.event.RawRecord;
import dev.varve.importworker.sql.stream.Lane;
import dev.varve.importworker.sql.stream.Mark;
import dev.varve.importworker.sql.stream.Output;

/** A record, and where it lies. */
public record Delivery(Lane lane, long offset, RawRecord record) {
    public Mark.Slot slot() {
        return new Mark.Slot(lane.id(), offset);
    }

    public Output.Place place() {
        return new Output.Place(lane.id(), lane.place(offset));
    }
}
