package dev.varve.importworker.stream.correct;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.join.SourceRowTable;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.pipeline.PipelineFactory.Purpose;
import dev.varve.importworker.stream.spelling.SourceSpelling;
import dev.varve.importworker.stream.spelling.Unpadding;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@code varve reprocess --respell}. An entity that the first release filled from a captured database keeps
 * that release's rules until this job changes it over: {@code char(n)} values lose their padding, and joins compare by
 * the source's collations. The job works from staging, so it also reaches events that Kafka no longer has.
 */
@Singleton
record RespellHandler(PipelineFactory pipelines, CorrectionRunner corrections) implements TaskHandler<Task.Respell> {
    @Override
    public Class<Task.Respell> type() {
        return Task.Respell.class;
    }

    @Override
    public @Nullable String run(Task.Respell task, RunningJob job) throws InterruptedException {
        return corrections.run(
                job, streamImport -> pipelines.spelling(streamImport, true).isCaptured(), (correction, imports) -> {
                    if (imports.isEmpty()) {
                        throw new Refusal(job.entity().slug() + " has no import from a captured database.");
                    }
                    RespellingStore respelling = correction.respelling();
                    for (StreamImport streamImport : imports) {
                        SourceSpelling spelling = pipelines.spelling(streamImport, true);
                        job.progress("respelling " + streamImport.definition().name(), null, null);
                        Unpadding unpadding = new Unpadding(spelling);
                        refuseIfKeysWouldSplit(spelling, unpadding, respelling, imports);
                        if (streamImport.joined()) {
                            rejoin(correction, spelling, job);
                        } else {
                            respelling.restage(streamImport.id(), unpadding);
                        }
                        correction.onCommit(() -> respelling.changeOver(streamImport.definition(), unpadding));
                    }
                    correction.commit(job.id(), job.dryRun(), 0);
                    return null;
                });
    }

    /** Refuses whatever would leave a key with one history under its padded text and another without. */
    private static void refuseIfKeysWouldSplit(
            SourceSpelling spelling, Unpadding unpadding, RespellingStore respelling, List<StreamImport> all) {
        StreamImport streamImport = spelling.streamImport();
        if (streamImport.topics().stream()
                .anyMatch(topic -> spelling.captured().of(topic).isEmpty())) {
            throw new Refusal("The source of the %s has not been reached since the upgrade. Run `varve wait` first."
                    .formatted(streamImport.title()));
        }
        if (!streamImport.joined() && unpadding.computesKey() && respelling.hasKeyWithSpace(streamImport.id())) {
            throw new Refusal(("The %s computes its key from a char(n) column, so the padding in its stored keys can't"
                            + " be told from other spaces. Nothing was changed, and the entity goes on with its padding.")
                    .formatted(streamImport.title()));
        }
        if (unpadding.changesKeys()
                && respelling.hasPaddedKeyBeside(
                        all.stream().map(StreamImport::id).toList())) {
            throw new Refusal(
                    ("%s also has padded keys from files, other topics, corrections or a deleted import, whose history"
                                    + " would be split. Nothing was changed, and the entity goes on with its padding.")
                            .formatted(streamImport.entity().slug()));
        }
    }

    /** For an import with joins: marks the padding in the kept rows of each side, and joins all of them afresh. */
    private void rejoin(StreamCorrection correction, SourceSpelling spelling, RunningJob job)
            throws InterruptedException {
        StreamImport streamImport = spelling.streamImport();
        SourceRowTable rows = new SourceRowTable(correction.draft().state(streamImport.id()));
        for (int side = 0; side < streamImport.sides().size(); side++) {
            rows.rewrite(
                    streamImport.sides().get(side),
                    spelling.markPadding(streamImport.topics().get(side)));
        }
        rows.relink();
        new EventRemapper(correction, pipelines, streamImport, Purpose.RESPELLING, job).finish();
    }
}
