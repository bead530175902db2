package dev.varve.importworker.file;

import dev.varve.files.format.SourceFile;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.file.mapped.UploadStore;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.model.Import;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.Task;
import dev.varve.protocol.message.Upload;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the jobs of {@code varve load}: finds the import and its uploads, and hands them to a {@link FileImportRun}. */
@Singleton
class LoadFileHandler implements TaskHandler<Task.LoadFile> {
    private final UploadStore uploads;
    private final ScratchStore.Factory scratches;
    private final Evaluator expressions;

    LoadFileHandler(UploadStore uploads, ScratchStore.Factory scratches, Evaluator expressions) {
        this.uploads = uploads;
        this.scratches = scratches;
        this.expressions = expressions;
    }

    @Override
    public Class<Task.LoadFile> type() {
        return Task.LoadFile.class;
    }

    @Override
    public @Nullable String run(Task.LoadFile task, RunningJob job) throws InterruptedException {
        Import anImport = job.entity().importById(task.importId()).orElse(null);
        if (anImport == null || !(job.model().sourceOf(anImport) instanceof Source.Files settings)) {
            throw new Refusal("The job's file import is no longer in the model. Load the file again.");
        }
        List<SourceFile> files = new ArrayList<>(List.of(uploads.file(task.file(), settings)));
        for (Import.Join join : anImport.joins()) {
            Upload side = task.joined().get(join.alias());
            if (side == null) {
                throw new Refusal("The import " + anImport.name() + " joins " + join.from() + ". Add --with "
                        + join.alias() + "=FILE.");
            }
            files.add(uploads.file(side, settings));
        }
        try (ScratchStore scratch = scratches.open()) {
            new FileImportRun(task, job, anImport, settings, scratch, expressions).run(files);
        }
        return null;
    }
}
