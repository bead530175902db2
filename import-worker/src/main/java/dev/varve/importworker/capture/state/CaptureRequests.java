package dev.varve.importworker.capture.state;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.model.Model;
import dev.varve.model.Source;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Watches what is asked of a source's owner: by the model, and by those who wait for it to catch up. */
public final class CaptureRequests {
    private static final Duration POLL = Duration.ofMillis(100);

    private final String source;
    private final OwnedCaptureStore owned;
    private final CurrentModel models;
    private long request = -1;
    private int version = -1;
    private @Nullable SourceImports wanted;

    public CaptureRequests(String source, OwnedCaptureStore owned, CurrentModel models) {
        this.source = source;
        this.owned = owned;
        this.models = models;
    }

    /** The latest request to catch up, and what the model wanted by then: null if no import reads the source. */
    public record Demand(long request, @Nullable SourceImports wanted) {
        /** @throws Outdated if the model no longer has that source */
        public SourceImports of(Source.Database source) {
            if (wanted == null || !wanted.source().equals(source)) {
                throw new Outdated();
            }
            return wanted;
        }
    }

    /** Ends a session that no longer fits the model or the source, so that the next starts at once. */
    public static final class Outdated extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Fails once the lock is lost, so it also says that the worker may go on. */
    public Demand current() throws InterruptedException {
        return owned.asked() == request ? demand(models.atLeast(0)) : latest();
    }

    /** Waits for a model that has been applied but has not reached this worker yet. */
    public Demand latest() throws InterruptedException {
        request = owned.asked();
        return demand(models.latest());
    }

    public void awaitChange(Demand known, Duration longest) throws InterruptedException {
        Deadline end = Deadline.in(longest);
        while (!end.passed() && current().equals(known)) {
            Thread.sleep(POLL.toMillis());
        }
    }

    private Demand demand(Model model) {
        if (model.version() != version) {
            version = model.version();
            wanted = SourceImports.by(model).get(source);
        }
        return new Demand(request, wanted);
    }
}
