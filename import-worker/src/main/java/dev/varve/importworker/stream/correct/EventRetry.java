package dev.varve.importworker.stream.correct;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.RecordBatchSize;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.pipeline.PipelineFactory.Purpose;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * Sends an entity's rejected events through today's model. Each takes the place in history that it would have had at
 * first.
 */
@Singleton
public record EventRetry(PipelineFactory pipelines, CorrectionRunner corrections) {
    /** Returns null if it has staged the job's batch, and {@code ifNone} if no event is rejected. */
    public @Nullable String run(RunningJob job, String ifNone) throws InterruptedException {
        return corrections.run(job, anImport -> true, (correction, imports) -> {
            long read = 0;
            for (StreamImport anImport : imports) {
                EventRemapper remapper = new EventRemapper(correction, pipelines, anImport, Purpose.NEW_EVENTS, job);
                read += remapper.remapRejects(RecordBatchSize.LARGE);
                remapper.finish();
            }
            if (read == 0) {
                return ifNone;
            }
            correction.commit(job.id(), job.dryRun(), read);
            return null;
        });
    }
}
