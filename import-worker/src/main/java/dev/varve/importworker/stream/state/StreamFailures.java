package dev.varve.importworker.stream.state;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.job.CrashGuard;

/** Decides whether a stream stops for a failure or tries again. One instance serves one stream. */
public final class StreamFailures {
    /** Every failure gets this many, since a batch may fail only because an apply or another worker changed staging. */
    private static final int FEWEST_ATTEMPTS = 3;

    /** The failures since the last batch was staged, outages aside. */
    private int failures;

    /** Counts the failure, and returns whether the stream is to stop. */
    public boolean stopsFor(Throwable failure) {
        FailureKind kind = FailureKind.of(failure);
        boolean tooLarge = failure instanceof CrashGuard.KeepsCrashing || failure instanceof MemoryBudget.Exceeded;
        // Any other refusal says why the source can't be reached, such as for a secret that is missing.
        boolean outage = kind == FailureKind.OUTAGE || (failure instanceof Refusal && !tooLarge);
        boolean stops = tooLarge || (!outage && ++failures >= Math.max(kind.attempts(), FEWEST_ATTEMPTS));
        if (stops) {
            reset();
        }
        return stops;
    }

    public void reset() {
        failures = 0;
    }

    /** What a stream that tries again shows meanwhile. */
    public static String waitingCause(Throwable failure) {
        return failure instanceof Refusal refusal ? refusal.getMessage() : "trying again: " + Failures.cause(failure);
    }
}
