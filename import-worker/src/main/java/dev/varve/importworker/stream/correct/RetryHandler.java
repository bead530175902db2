package dev.varve.importworker.stream.correct;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.RecordBatchSize;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.pipeline.PipelineFactory.Purpose;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@code varve retry}: sends an entity's rejected events through today's model. Each takes the place in
 * history that it would have had at first.
 */
@Singleton
record RetryHandler(PipelineFactory pipelines, CorrectionRunner corrections) implements TaskHandler<Task.Retry> {
    @Override
    public Class<Task.Retry> type() {
        return Task.Retry.class;
    }

    @Override
    public @Nullable String run(Task.Retry task, RunningJob job) throws InterruptedException {
        return corrections.run(job, anImport -> true, (correction, imports) -> {
            long read = 0;
            for (StreamImport anImport : imports) {
                EventRemapper remapper = new EventRemapper(correction, pipelines, anImport, Purpose.NEW_EVENTS, job);
                read += remapper.remapRejects(RecordBatchSize.LARGE);
                remapper.finish();
            }
            if (read == 0) {
                return "no event is rejected";
            }
            correction.commit(job.id(), job.dryRun(), read);
            return null;
        });
    }
}
