package dev.varve.importworker.stream.pipeline;

import dev.varve.importworker.capture.columns.SourceColumnStore;
import dev.varve.importworker.model.Secrets;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.DirectIntake;
import dev.varve.importworker.stream.intake.Intake;
import dev.varve.importworker.stream.intake.IntakeLimits;
import dev.varve.importworker.stream.join.JoinIntake;
import dev.varve.importworker.stream.spelling.FormerSpellingStore;
import dev.varve.importworker.stream.spelling.SourceSpelling;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.Evaluator;
import jakarta.inject.Singleton;
import java.util.function.Supplier;

/** Puts together the {@link EventPipeline} of an import. */
@Singleton
public class PipelineFactory {
    private final Evaluator expressions;
    private final Secrets secrets;
    private final SourceColumnStore capturedColumns;
    private final FormerSpellingStore formerSpellings;
    private final SpoolFolder spool;

    public PipelineFactory(
            Evaluator expressions,
            Secrets secrets,
            SourceColumnStore capturedColumns,
            FormerSpellingStore formerSpellings,
            SpoolFolder spool) {
        this.expressions = expressions;
        this.secrets = secrets;
        this.capturedColumns = capturedColumns;
        this.formerSpellings = formerSpellings;
        this.spool = spool;
    }

    /** For events that are not staged yet: new ones, and rejects that are retried. */
    public EventPipeline of(StreamImport streamImport) {
        return of(streamImport, IntakeLimits.DEFAULT);
    }

    EventPipeline of(StreamImport streamImport, IntakeLimits limits) {
        return of(spelling(streamImport, false), false, limits);
    }

    /** For events that were staged before. */
    public EventPipeline forReprocessing(StreamImport streamImport) {
        return of(spelling(streamImport, false), true, IntakeLimits.DEFAULT);
    }

    /** As {@link #forReprocessing}, with the rules that the import will have after {@code reprocess --respell}. */
    public EventPipeline forRespelling(StreamImport streamImport) {
        return of(spelling(streamImport, true), true, IntakeLimits.DEFAULT);
    }

    /** How the import spells captured values now, or with {@code respelled} after {@code reprocess --respell}. */
    public SourceSpelling spelling(StreamImport streamImport, boolean respelled) {
        return new SourceSpelling(streamImport, mapper(streamImport), capturedColumns, formerSpellings, respelled);
    }

    /**
     * Whether each batch of the import is computed from the state that earlier batches have left, as with a join. One
     * worker then reads all of its partitions, and only one batch can be under way.
     */
    public boolean isSequential(StreamImport streamImport) {
        return streamImport.joined() || !mapper(streamImport).carriedInputs().isEmpty();
    }

    private EventPipeline of(SourceSpelling spelling, boolean reprocessing, IntakeLimits limits) {
        StreamImport streamImport = spelling.streamImport();
        Supplier<DatedEventReader> newReader = () -> new DatedEventReader(streamImport, secrets, spelling::forBatch);
        DatedEventReader reader = newReader.get();
        Intake intake = streamImport.joined()
                ? new JoinIntake(streamImport, mapper(streamImport), spelling, spool, limits)
                : new DirectIntake(streamImport, mapper(streamImport), reader, reprocessing, limits);
        return new EventPipeline(streamImport, reader, intake, newReader);
    }

    private Mapper mapper(StreamImport streamImport) {
        return new Mapper(streamImport.entity(), streamImport.definition(), expressions);
    }
}
