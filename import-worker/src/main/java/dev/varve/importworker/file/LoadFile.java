package dev.varve.importworker.file;

import dev.varve.core.Refusal;
import dev.varve.core.message.Task;
import dev.varve.core.message.Upload;
import dev.varve.core.model.Import;
import dev.varve.core.model.Source;
import dev.varve.importworker.file.read.SourceFile;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.sql.file.Scratch;
import dev.varve.platform.kafka.Expressions;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stages a file through one of its entity's imports. */
@Singleton
class LoadFile implements TaskHandler<Task.LoadFile> {
    private final Uploads uploads;
    private final Scratch.Space space;
    private final Expressions expressions;

    LoadFile(Uploads uploads, Scratch.Space space, Expressions expressions) {
        this.uploads = uploads;
        this.space = space;
        this.expressions = expressions;
    }

    @Override
    public Class<Task.LoadFile> type() {
        return Task.LoadFile.class;
    }

    @Override
    public @Nullable String run(Task.LoadFile task, Job job) throws InterruptedException {
        Import feed = job.entity().feed(task.importId()).orElse(null);
        if (feed == null || !(job.model().sourceOf(feed) instanceof Source.Files settings)) {
            throw new Refusal("The job's file import is no longer in the model. Load the file again.");
        }
        List<SourceFile> files = new ArrayList<>(List.of(uploads.file(task.file(), settings)));
        for (Import.Join join : feed.joins()) {
            Upload side = task.joined().get(join.alias());
            if (side == null) {
                throw new Refusal("The import " + feed.name() + " joins " + join.from() + ". Add --with " + join.alias()
                        + "=FILE.");
            }
            files.add(uploads.file(side, settings));
        }
        try (Scratch scratch = space.open()) {
            new FileLoad(task, job, feed, settings, scratch, expressions).run(files);
        }
        return null;
    }
}
