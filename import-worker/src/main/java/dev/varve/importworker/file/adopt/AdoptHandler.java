package dev.varve.importworker.file.adopt;

import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.file.mapped.UploadStore;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.model.Import;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Runs the jobs of {@code varve adopt}. */
@Singleton
class AdoptHandler implements TaskHandler<Task.Adopt> {
    private final UploadStore uploads;
    private final ScratchStore.Factory scratches;
    private final Evaluator expressions;

    AdoptHandler(UploadStore uploads, ScratchStore.Factory scratches, Evaluator expressions) {
        this.uploads = uploads;
        this.scratches = scratches;
        this.expressions = expressions;
    }

    @Override
    public Class<Task.Adopt> type() {
        return Task.Adopt.class;
    }

    @Override
    public @Nullable String run(Task.Adopt task, RunningJob job) throws InterruptedException {
        Import anImport = job.entity()
                .importById(task.importId())
                .orElseThrow(() -> new Refusal("The job's import is no longer in the model. Adopt the file again."));
        Source source = job.model().sourceOf(anImport);
        Source.Files settings = source instanceof Source.Files own
                ? own
                : new Source.Files(source.name(), null, null, null, null, null, null, source.timezone());
        try (ScratchStore scratch = scratches.open()) {
            new Adoption(task, job, anImport, settings, scratch, expressions).run(uploads.file(task.file(), settings));
        }
        return null;
    }
}
