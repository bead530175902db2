package dev.varve.mirrorworker.sync;

import dev.varve.mirrorworker.kind.MirrorTarget;
import dev.varve.mirrorworker.kind.PositionMoved;
import dev.varve.mirrorworker.row.MirroredTable;
import dev.varve.model.error.Refusal;
import dev.varve.model.error.Remedy;
import dev.varve.platform.table.TablesInMigration;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jboss.logging.Logger;

/**
 * Runs work on one mirror's target, and turns a failure into the status of the copy that it concerns. After any failure
 * the target is closed and made anew.
 */
final class Attempts implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Attempts.class);

    private final String mirror;
    private final MirrorCopies copies;
    private final Supplier<MirrorTarget> targets;
    private MirrorTarget target;

    interface Work {
        /**
         * Returns false if it must be run again at once.
         *
         * @param turnsTo must be told when the work turns to another copy, such as a parent's, whose failure it then is
         */
        boolean run(MirrorTarget target, Consumer<Copy> turnsTo) throws IOException;
    }

    Attempts(String mirror, MirrorCopies copies, Supplier<MirrorTarget> targets) {
        this.mirror = mirror;
        this.copies = copies;
        this.targets = targets;
        this.target = targets.get();
    }

    /**
     * Returns false if the work has neither ended nor failed for that copy, since an apply, another worker or a parent got
     * in its way. The copy is then due again.
     */
    boolean run(Copy copy, VarveState varve, Work work) {
        Instant start = Instant.now();
        AtomicReference<Copy> busyWith = new AtomicReference<>(copy);
        try {
            while (!work.run(target, busyWith::set)) {
                busyWith.set(copy);
            }
            return true;
        } catch (TablesInMigration e) {
            copy.tryAgain();
        } catch (PositionMoved e) {
            copy.tryAgain();
            reconnect();
            Copy overtaken = Objects.requireNonNull(busyWith.get());
            if (overtaken.countOvertaken()) {
                String why = "Its writes to " + target.describe(overtaken.slug())
                        + " keep being overtaken. Look for another writer, such as a clone of this Varve.";
                overtaken.failed(overtaken.status().waiting(why, varve), varve, start, Instant.now());
                return overtaken.equals(copy);
            }
        } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
            if (Thread.currentThread().isInterrupted()
                    || ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0) {
                throw new CancellationException();
            }
            copy.tryAgain();
            Copy failed = Objects.requireNonNull(busyWith.get());
            fail(failed, e, varve, start);
            return failed.equals(copy);
        }
        return false;
    }

    /** A failure is only logged, since the copy itself is in order. */
    void maintain(MirroredTable table) {
        try {
            target.maintain(table);
        } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
            LOG.warnf(e, "the upkeep of %s in the mirror %s failed", table.slug(), mirror);
            reconnect();
        }
    }

    @Override
    public void close() {
        target.close();
    }

    private void fail(Copy copy, Throwable failure, VarveState varve, Instant start) {
        boolean outage = !(failure instanceof Refusal) && target.isOutage(failure);
        if (!copy.status().failed()) {
            LOG.warnf(failure, "the mirror %s can't send %s, and will try again", mirror, copy.slug());
        }
        reconnect();
        if (outage) {
            // One table may be locked while the others work. But if the whole target is away, none need find that out
            // again.
            String why = "The target is not available: " + MirrorFailures.cause(failure) + ".";
            for (Copy waiting : isReachable() ? List.of(copy) : copies.all()) {
                waiting.failed(waiting.status().waiting(why, varve), varve, start, Instant.now());
            }
        } else {
            copy.failed(
                    copy.status().stopped(reason(copy, failure), varve, varve.flush()), varve, start, Instant.now());
        }
    }

    private String reason(Copy copy, Throwable failure) {
        return failure instanceof Refusal refusal
                ? refusal.getMessage()
                : "Writing %s failed: %s. If the copy was changed by hand, %s makes it afresh."
                        .formatted(
                                target.describe(copy.slug()),
                                MirrorFailures.cause(failure),
                                Remedy.REPAIR_MIRROR.of(mirror));
    }

    private boolean isReachable() {
        try {
            target.checkAccess();
            return true;
        } catch (RuntimeException e) {
            boolean outage = target.isOutage(e);
            reconnect();
            return !outage;
        }
    }

    private void reconnect() {
        try {
            target.close();
        } catch (RuntimeException e) {
            LOG.debugf(e, "the connection of the mirror %s did not close well", mirror);
        }
        target = targets.get();
    }
}
