package dev.varve.importworker.file.adopt;

import dev.varve.importworker.file.column.ColumnReaders;
import dev.varve.importworker.file.column.FormMemory;
import dev.varve.importworker.file.format.UploadedFiles;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.model.Import;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes over another tool's history table. */
@Singleton
class AdoptHandler implements TaskHandler<Task.Adopt> {
    private final UploadedFiles uploads;
    private final ScratchStore.Space space;
    private final Evaluator expressions;

    AdoptHandler(UploadedFiles uploads, ScratchStore.Space space, Evaluator expressions) {
        this.uploads = uploads;
        this.space = space;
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
        // The table was exported by another tool, so its forms have nothing to do with those of the import's files.
        ColumnReaders readers = new ColumnReaders(settings, new FormMemory(job.entity(), anImport, List.of()));
        try (ScratchStore scratch = space.open()) {
            new Adoption(task, job, anImport, readers, scratch, expressions).run(uploads.file(task.file(), settings));
        }
        return null;
    }
}
