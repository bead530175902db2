package dev.varve.importworker.stream.pipeline;

import dev.varve.importworker.capture.columns.SourceColumnStore;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.DirectIntake;
import dev.varve.importworker.stream.intake.Intake;
import dev.varve.importworker.stream.intake.IntakeContext;
import dev.varve.importworker.stream.intake.IntakeLimits;
import dev.varve.importworker.stream.join.JoinIntake;
import dev.varve.importworker.stream.spelling.FormerSpellingStore;
import dev.varve.importworker.stream.spelling.SourceSpelling;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.platform.secret.Secrets;
import dev.varve.platform.spool.SpoolFolder;
import jakarta.inject.Singleton;
import java.util.function.Supplier;

/** Puts together the {@link EventPipeline} of an import. */
@Singleton
public record PipelineFactory(
        Evaluator expressions,
        Secrets secrets,
        SourceColumnStore capturedColumns,
        FormerSpellingStore formerSpellings,
        SpoolFolder spool) {
    /** What a pipeline's events are. */
    public enum Purpose {
        /** Events that are not staged yet: new ones, and rejects that are retried. */
        NEW_EVENTS,
        /** Events that were staged before. */
        REPROCESSING,
        /** As {@link #REPROCESSING}, with the rules that the import will have after {@code reprocess --respell}. */
        RESPELLING
    }

    /** See {@link IntakeContext} for the last three parameters. */
    public EventPipeline of(
            StreamImport streamImport, Purpose purpose, StateAccess state, Runnable unanswered, IntakeLimits limits) {
        SourceSpelling spelling = spelling(streamImport, purpose == Purpose.RESPELLING);
        Supplier<DatedEventReader> newReader = () -> new DatedEventReader(streamImport, secrets, spelling::forBatch);
        DatedEventReader reader = newReader.get();
        IntakeContext context = new IntakeContext(streamImport, mapper(streamImport), state, unanswered, limits);
        Intake intake = streamImport.joined()
                ? new JoinIntake(context, spelling, spool)
                : new DirectIntake(context, reader, purpose != Purpose.NEW_EVENTS);
        return new EventPipeline(streamImport, state, reader, intake, newReader);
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
        return streamImport.joined() || mapper(streamImport).needsEarlierEvents();
    }

    private Mapper mapper(StreamImport streamImport) {
        return new Mapper(streamImport.entity(), streamImport.definition(), expressions);
    }
}
