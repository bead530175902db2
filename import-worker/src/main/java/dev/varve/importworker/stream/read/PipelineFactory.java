package dev.varve.importworker.stream.read;

import dev.varve.importworker.capture.columns.SourceColumnStore;
import dev.varve.importworker.model.Secrets;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.DirectIntake;
import dev.varve.importworker.stream.intake.Intake;
import dev.varve.importworker.stream.join.JoinIntake;
import dev.varve.importworker.stream.snapshot.CompleteSnapshots;
import dev.varve.importworker.stream.spelling.FormerSpellingStore;
import dev.varve.importworker.stream.spelling.SourceSpelling;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.Evaluator;
import jakarta.inject.Singleton;

/** Puts together what an import's records pass through. */
@Singleton
public class PipelineFactory {
    private final Evaluator expressions;
    private final Secrets secrets;
    private final SourceColumnStore captured;
    private final FormerSpellingStore former;
    private final SpoolFolder spool;

    /** It serves one thread. */
    public record Pipeline(StreamImport streamImport, DatedEventReader arrivals, Intake intake, ColumnTracker columns) {
        public CompleteSnapshots snapshots() {
            return new CompleteSnapshots(streamImport, intake);
        }
    }

    PipelineFactory(
            Evaluator expressions,
            Secrets secrets,
            SourceColumnStore captured,
            FormerSpellingStore former,
            SpoolFolder spool) {
        this.spool = spool;
        this.expressions = expressions;
        this.secrets = secrets;
        this.captured = captured;
        this.former = former;
    }

    public Pipeline of(StreamImport streamImport) {
        return of(spelling(streamImport, false), false);
    }

    /** For events that were staged before. */
    public Pipeline forReprocessing(StreamImport streamImport) {
        return of(spelling(streamImport, false), true);
    }

    public Pipeline forRespelling(StreamImport streamImport) {
        return of(spelling(streamImport, true), true);
    }

    /** With {@code respelled}, by the rules that the import will have after {@code reprocess --respell} */
    public SourceSpelling spelling(StreamImport streamImport, boolean respelled) {
        return new SourceSpelling(streamImport, mapper(streamImport), captured, former, respelled);
    }

    private Pipeline of(SourceSpelling spelling, boolean reprocessing) {
        StreamImport streamImport = spelling.streamImport();
        DatedEventReader arrivals = new DatedEventReader(streamImport, secrets, spelling);
        return new Pipeline(
                streamImport,
                arrivals,
                streamImport.joined()
                        ? new JoinIntake(streamImport, mapper(streamImport), spelling, spool)
                        : new DirectIntake(streamImport, mapper(streamImport), arrivals, reprocessing),
                new ColumnTracker(streamImport, () -> new DatedEventReader(streamImport, secrets, spelling)));
    }

    /** Whether a batch is made from what earlier ones left, so that only one can be under way. */
    boolean solitary(StreamImport streamImport) {
        return streamImport.joined() || !mapper(streamImport).carriedInputs().isEmpty();
    }

    private Mapper mapper(StreamImport streamImport) {
        return new Mapper(streamImport.entity(), streamImport.definition(), expressions);
    }
}
