package dev.varve.importworker.capture;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.model.Model;
import dev.varve.model.Source;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Watches what is asked of a source's owner: by the model, and by those who wait for it to catch up. */
final class Demands {
    private static final Duration POLL = Duration.ofMillis(100);

    private final String source;
    private final OwnedCapture owned;
    private final CurrentModel models;
    private long request = -1;
    private int version = -1;
    private @Nullable Wanted wanted;

    Demands(String source, OwnedCapture owned, CurrentModel models) {
        this.source = source;
        this.owned = owned;
        this.models = models;
    }

    /** The latest request to catch up, and what the model wanted by then: null if no import reads the source. */
    record Demand(long request, @Nullable Wanted wanted) {
        /** @throws Outdated if the model no longer has that source */
        Wanted of(Source.Database source) {
            if (wanted == null || !wanted.source().equals(source)) {
                throw new Outdated();
            }
            return wanted;
        }
    }

    /** Ends a session that no longer fits the model or the source, so that the next starts at once. */
    static final class Outdated extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Fails once the lock is lost, so it also says that the worker may go on. */
    Demand current() throws InterruptedException {
        return owned.asked() == request ? demand(models.atLeast(0)) : latest();
    }

    /** Waits for a model that has been applied but has not reached this worker yet. */
    Demand latest() throws InterruptedException {
        request = owned.asked();
        return demand(models.latest());
    }

    void awaitChange(Demand known, Duration longest) throws InterruptedException {
        Deadline end = Deadline.in(longest);
        while (!end.passed() && current().equals(known)) {
            Thread.sleep(POLL.toMillis());
        }
    }

    private Demand demand(Model model) {
        if (model.version() != version) {
            version = model.version();
            wanted = Wanted.by(model).get(source);
        }
        return new Demand(request, wanted);
    }
}
