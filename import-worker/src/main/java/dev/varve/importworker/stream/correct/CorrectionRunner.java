package dev.varve.importworker.stream.correct;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.read.StreamSupervisor;
import dev.varve.model.error.Refusal;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a correction of an entity's streams with the current model, and starts it over if an apply changes them. */
@Singleton
class CorrectionRunner {
    private static final int MOST_ATTEMPTS = 5;

    private final StreamSupervisor streams;
    private final StreamCorrections corrections;

    @FunctionalInterface
    interface Work {
        /** Returns what a {@link dev.varve.importworker.job.TaskHandler} does. */
        @Nullable
        String run(StreamCorrection correction, List<StreamImport> streamImports) throws InterruptedException;
    }

    CorrectionRunner(StreamSupervisor streams, StreamCorrections corrections) {
        this.streams = streams;
        this.corrections = corrections;
    }

    /** Corrects those of the job's streams that are {@code wanted}. */
    @Nullable
    String run(RunningJob job, Predicate<StreamImport> wanted, Work work) throws InterruptedException {
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            List<StreamImport> all = streams.feedsOf(job);
            List<StreamImport> streamImports = all.stream().filter(wanted).toList();
            try (StreamCorrection correction = corrections.begin(
                    all.get(0).entity(),
                    streamImports.stream().map(StreamImport::definition).toList())) {
                // The correction itself notices only the changes that come after its beginning.
                if (streams.areStored(streamImports)) {
                    return work.run(correction, streamImports);
                }
            } catch (StreamCorrection.Outdated e) {
                job.progress("starting over, since its imports have changed", null, null);
            }
        }
        throw new Refusal("The imports of %s changed %d times while this job ran, so it changed nothing. Run it again."
                .formatted(job.entity().slug(), MOST_ATTEMPTS));
    }
}
