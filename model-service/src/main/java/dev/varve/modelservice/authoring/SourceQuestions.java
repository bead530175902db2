package dev.varve.modelservice.authoring;

import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.workers.ImportWorkerClient;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Asks an import worker what a file, a table or a topic holds, and allows more time for a larger file. */
@Singleton
class SourceQuestions {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** The slowest rate at which a worker is expected to read a file, which may be compressed. */
    private static final int BYTES_A_SECOND = 200_000;

    private final ModelVersions models;
    private final ImportWorkerClient questions;

    SourceQuestions(ModelVersions models, ImportWorkerClient questions) {
        this.models = models;
        this.questions = questions;
    }

    <A> A ask(Query<A> query, long bytesToRead) throws InterruptedException {
        return questions.ask(query, models.current().version(), PATIENCE.plusSeconds(bytesToRead / BYTES_A_SECOND));
    }

    /** The settings for reading a file: those of the source, if one is named. */
    Source.Files files(@Nullable String name) {
        if (name == null) {
            return Source.Files.DEFAULT;
        }
        if (!(ModelVersions.source(models.current(), name) instanceof Source.Files files)) {
            throw new Refusal("The source '" + name + "' is not one of files, so it has no settings for reading one.");
        }
        return files;
    }
}
