package dev.varve.importworker.stream.pipeline;

import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.Intake;
import dev.varve.importworker.stream.snapshot.CompleteSnapshots;
import dev.varve.importworker.stream.state.StateAccess;
import java.util.function.Supplier;

/**
 * What an import's records pass through on their way to staging. An instance serves one thread.
 *
 * @param reader decodes and dates the records
 * @param intake maps or joins the events
 * @param newReader makes a further reader, since a reader remembers the form of the last record that it has decoded
 */
public record EventPipeline(
        StreamImport streamImport,
        StateAccess state,
        DatedEventReader reader,
        Intake intake,
        Supplier<DatedEventReader> newReader) {
    public CompleteSnapshots snapshots() {
        return new CompleteSnapshots(streamImport, intake);
    }
}
