package dev.varve.importworker.stream;

import dev.varve.core.Refusal;
import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.sql.stream.StreamCorrection;
import dev.varve.importworker.sql.stream.StreamCorrections;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a correction of an entity's streams with the current model, and starts it over if an apply changes them. */
@Singleton
class CorrectionAttempts {
    private static final int MOST_ATTEMPTS = 5;

    private final Streams streams;
    private final StreamCorrections corrections;

    @FunctionalInterface
    interface Work {
        /** Returns what a {@link dev.varve.importworker.job.TaskHandler} does. */
        @Nullable
        String run(StreamCorrection correction, List<Feed> feeds) throws InterruptedException;
    }

    CorrectionAttempts(Streams streams, StreamCorrections corrections) {
        this.streams = streams;
        this.corrections = corrections;
    }

    /** Corrects those of the job's streams that are {@code wanted}. */
    @Nullable
    String run(Job job, Predicate<Feed> wanted, Work work) throws InterruptedException {
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            List<Feed> all = streams.feedsOf(job);
            List<Feed> feeds = all.stream().filter(wanted).toList();
            try (StreamCorrection correction = corrections.begin(
                    all.get(0).entity(), feeds.stream().map(Feed::definition).toList())) {
                // The correction itself notices only the changes that come after its beginning.
                if (streams.areStored(feeds)) {
                    return work.run(correction, feeds);
                }
            } catch (StreamCorrection.Outdated e) {
                job.progress("starting over, since its imports have changed", null, null);
            }
        }
        throw new Refusal("The imports of %s changed %d times while this job ran, so it changed nothing. Run it again."
                .formatted(job.entity().slug(), MOST_ATTEMPTS));
    }
}
