package dev.varve.importworker.capture.state;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.model.Model;
import dev.varve.model.Source;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Watches what is requested of a source's owner: the tables that the model imports, and catching up for a user. */
public final class CaptureRequests {
    private static final Duration POLL = Duration.ofMillis(100);

    private final OwnedCaptureStore owned;
    private final CurrentModel models;
    private long number = -1;
    private int modelVersion = -1;
    private @Nullable SourceImports imports;

    public CaptureRequests(OwnedCaptureStore owned, CurrentModel models) {
        this.owned = owned;
        this.models = models;
    }

    /**
     * All that is requested at one moment.
     *
     * @param number that of the latest request to catch up, which {@code varve wait} makes
     * @param imports null if no import reads the source any more
     */
    public record Request(long number, @Nullable SourceImports imports) {
        /** Throws {@link SessionOutdated} if the model has dropped that source, or defines it differently now. */
        public SourceImports importsOf(Source.Database source) {
            if (imports == null || !imports.source().equals(source)) {
                throw new SessionOutdated();
            }
            return imports;
        }
    }

    /** By the model that this worker has. It fails once the lock is lost, so call it between any two batches. */
    public Request current() throws InterruptedException {
        return owned.latestRequest() == number ? under(models.atLeast(0)) : latest();
    }

    /** Like {@link #current}, but waits for a model that has been applied and has not reached this worker yet. */
    public Request latest() throws InterruptedException {
        number = owned.latestRequest();
        return under(models.latest());
    }

    public void awaitChange(Request known, Duration longest) throws InterruptedException {
        Deadline end = Deadline.in(longest);
        while (!end.passed() && current().equals(known)) {
            Thread.sleep(POLL.toMillis());
        }
    }

    private Request under(Model model) {
        if (model.version() != modelVersion) {
            modelVersion = model.version();
            imports = SourceImports.bySource(model).get(owned.source());
        }
        return new Request(number, imports);
    }
}
