package dev.varve.importworker.stream.correct;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.read.StreamStore;
import dev.varve.importworker.stream.read.StreamSupervisor;
import dev.varve.model.error.Refusal;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a correction of an entity's streams with the current model, and starts it over if an apply changes them. */
@Singleton
public record CorrectionRunner(StreamSupervisor streams, StreamStore store, StagingDatabase database, Staging staging) {
    private static final int MOST_ATTEMPTS = 5;

    @FunctionalInterface
    interface Work {
        /** Corrects those imports and commits. Returns what {@link TaskHandler#run} does. */
        @Nullable
        String run(StreamCorrection correction, List<StreamImport> imports) throws InterruptedException;
    }

    /** Corrects those streams of the job's entity that are {@code wanted}. */
    @Nullable
    String run(RunningJob job, Predicate<StreamImport> wanted, Work work) throws InterruptedException {
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            List<StreamImport> all = streams.importsOf(job);
            List<StreamImport> imports = all.stream().filter(wanted).toList();
            try (StreamCorrection correction = new StreamCorrection(
                    database.jdbi().open(), staging, all.get(0).entity(), imports)) {
                correction.begin();
                // The correction itself notices only the changes that come after it has begun.
                if (store.changed(imports).isEmpty()) {
                    return work.run(correction, imports);
                }
            } catch (StreamCorrection.Outdated e) {
                job.progress("starting over, since its imports have changed", null, null);
            }
        }
        throw new Refusal("The imports of %s changed %d times while this job ran, so it changed nothing. Run it again."
                .formatted(job.entity().slug(), MOST_ATTEMPTS));
    }
}
