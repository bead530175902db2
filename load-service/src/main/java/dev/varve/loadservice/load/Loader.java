package dev.varve.loadservice.load;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.loadservice.transaction.LoadDatabase;
import dev.varve.loadservice.transaction.LoadTransaction;
import dev.varve.loadservice.transaction.WaitReports;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.job.JobWatcher;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.staging.LoadFailure;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Loads an entity's staged batches in their order, each with its descendants and its log in one transaction. For
 * batches that can't be loaded it stores a {@link LoadFailure}, and goes on once an import worker has answered that.
 */
@Singleton
public class Loader {
    private static final Logger LOG = Logger.getLogger(Loader.class);

    /** A stream's neighbouring batches are loaded together up to about this many events. */
    private static final int EVENTS_A_LOAD = 250_000;

    private static final Duration PAUSE_FOR_AN_ANSWER = Duration.ofMillis(200);

    /** Bounds the memory and the connections that loads take. */
    private final Semaphore running = new Semaphore(4, true);

    private final FoldCheckpointCache tails = new FoldCheckpointCache();
    private final LoadDatabase database;
    private final WaitReports waits;

    Loader(LoadDatabase database, Bus bus) {
        this.waits = new WaitReports(bus, "loading");
        this.database = database;
    }

    /**
     * Does nothing for what is loaded already. {@code onJob} learns the job of each load before it starts, and {@code
     * onRetry} the cause of each failure after which it is tried again.
     */
    public void loadUpTo(int entity, long batch, LongConsumer onJob, Consumer<String> onRetry)
            throws InterruptedException {
        Step step;
        do {
            step = new Step(entity, batch, onJob, onRetry);
            step.take();
            if (step.next == Next.AWAIT_ANSWER) {
                Thread.sleep(PAUSE_FOR_AN_ANSWER.toMillis());
            }
        } while (step.next != Next.DONE);
    }

    private enum Next {
        LOAD,
        AWAIT_ANSWER,
        DONE
    }

    /** Loads the entity's next batches, or stores why it can't. */
    private final class Step {
        private final int id;
        private final long wanted;
        private final LongConsumer onJob;
        private final Consumer<String> onRetry;

        /** Those of the last attempt that got as far as finding them. */
        private List<StagedBatch> batches = List.of();

        private Next next = Next.LOAD;

        Step(int id, long wanted, LongConsumer onJob, Consumer<String> onRetry) {
            this.id = id;
            this.wanted = wanted;
            this.onJob = onJob;
            this.onRetry = onRetry;
        }

        void take() throws InterruptedException {
            Retry.untilDone("loading entity " + id, this::loadOrFail, onRetry);
        }

        private void loadOrFail() throws Exception {
            batches = List.of();
            try {
                Retry.whileTransient("loading entity " + id, () -> withNextBatches(guarded(this::load)), onRetry);
            } catch (RuntimeException e) {
                tails.discard(id);
                if (batches.isEmpty()) {
                    throw e;
                }
                fail(e);
            }
        }

        private void load(BatchLoad load) {
            LoadTransaction transaction = load.transaction();
            StagedBatch last = load.last();
            boolean cancellable = last.kind() != StagedBatch.Kind.EVENTS;
            if (cancellable && !transaction.isOpen(last.job())) {
                storeFailure(load, load.batches(), null, false);
                return;
            }
            if (EntityLoad.buildIndexesFirst(transaction, load.model(), load.entity(), last)) {
                next = Next.LOAD;
                return;
            }
            Instant start = Instant.now();
            Findings findings = transaction.rolledBackIf(last.dryRun(), () -> load.loadAll(tails));
            if (!last.dryRun() || !transaction.finishRehearsal(id, last.number())) {
                transaction.finish(id, findings.log(load.model().version(), load.batches(), start));
            }
            if (cancellable) {
                transaction.claimEnd(last.job());
            }
            next = last.number() < wanted ? Next.LOAD : Next.DONE;
        }

        private void fail(RuntimeException cause) throws Exception {
            List<StagedBatch> failed = batches;
            String reason = Failures.explanation(cause, "load service");
            LOG.warnf(
                    cause,
                    "batch %d of entity %d can't be loaded",
                    failed.get(0).number(),
                    id);
            // An erasure lists no keys, and must not name its own.
            if (FailureKind.of(cause) == FailureKind.ROW && failed.get(0).kind() != StagedBatch.Kind.ERASURE) {
                try {
                    Retry.whileTransient(
                            "finding the refused rows of entity " + id,
                            () -> withNextBatches(guarded(load -> storeFailure(load, failed, reason, true))),
                            onRetry);
                    return;
                } catch (RuntimeException e) {
                    LOG.warnf(e, "the refused rows of entity %d were not found", id);
                }
            }
            withNextBatches(load -> storeFailure(load, failed, reason, false));
        }

        /** {@code reason} is null for a job that was cancelled. */
        private void storeFailure(BatchLoad load, List<StagedBatch> failed, @Nullable String reason, boolean search) {
            next = Next.LOAD;
            // Otherwise another replica has dealt with them.
            if (load.batches().get(0).number() == failed.get(0).number()) {
                RefusedRows refused =
                        new RefusedRows(new BatchLoad(load.transaction(), load.model(), load.family(), failed));
                if (search) {
                    refused.search();
                }
                load.transaction().failures().add(refused.failure(reason));
            }
        }

        /** Runs the work in a transaction that has its locks, unless there is nothing to load now. */
        private void withNextBatches(Consumer<BatchLoad> work) throws Exception {
            try {
                database.watcher()
                        .run(
                                0,
                                running,
                                waits,
                                () -> database.inTransaction(transaction -> {
                                    BatchLoad load = lockNextBatches(transaction);
                                    if (load != null) {
                                        batches = load.batches();
                                        onJob.accept(load.last().job());
                                        work.accept(load);
                                    }
                                    return next;
                                }));
            } catch (CancellationException e) {
                next = Next.LOAD; // the next step finds that the job has ended, and has its batch voided
            }
        }

        private Consumer<BatchLoad> guarded(Consumer<BatchLoad> work) {
            return load -> database.crashGuard()
                    .run("entity " + id + ", batch " + load.batches().get(0).number(), () -> {
                        work.accept(load);
                        return load;
                    });
        }

        private @Nullable BatchLoad lockNextBatches(LoadTransaction transaction) {
            next = Next.DONE;
            Model model = transaction.model();
            Entity entity = model.entity(id).orElse(null);
            if (entity == null || transaction.loadedBatch(id) >= wanted) {
                return null;
            }
            List<Entity> family = Lineage.withDescendants(model, entity);
            JobWatcher.worksFor(transaction.nextOpenJob(id));
            transaction.lock(Lineage.locks(model, family));
            if (transaction.model().version() != model.version()) {
                // A migration came first, and may have changed the family. The next transaction locks it anew.
                next = Next.LOAD;
                return null;
            }
            if (transaction.failures().unanswered(id)) {
                next = Next.AWAIT_ANSWER;
                return null;
            }
            List<StagedBatch> pending = together(transaction.batchesAfter(id, transaction.loadedBatch(id)));
            return pending.isEmpty() ? null : new BatchLoad(transaction, model, family, pending);
        }
    }

    private static List<StagedBatch> together(List<StagedBatch> pending) {
        List<StagedBatch> batches = new ArrayList<>();
        long events = 0;
        for (StagedBatch batch : pending) {
            if (!batches.isEmpty()
                    && (batch.kind() != StagedBatch.Kind.EVENTS
                            || batch.job() != batches.get(0).job()
                            || events >= EVENTS_A_LOAD)) {
                break;
            }
            batches.add(batch);
            events += batch.read();
        }
        return batches;
    }
}
