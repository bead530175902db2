package dev.varve.loadservice.load;

import dev.varve.core.fold.Batch;
import dev.varve.core.fold.SurrogateKeys.Occasion;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Model;
import dev.varve.loadservice.sql.LoadDatabase;
import dev.varve.loadservice.sql.LoadTransaction;
import dev.varve.platform.sql.StagingReader;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;

/** Loads an entity's staged batches in their order, each with its descendants and its log in one transaction. */
@Singleton
public class Loader {
    /** A stream's neighbouring batches are loaded together up to about this many events. */
    private static final int EVENTS_A_LOAD = 250_000;

    /** Bounds the memory and the connections that loads take. */
    private final Semaphore running = new Semaphore(4, true);

    private final Tails tails = new Tails();
    private final LoadDatabase database;

    Loader(LoadDatabase database) {
        this.database = database;
    }

    /** Does nothing for what is loaded already. {@code onJob} learns the job of each load before it starts. */
    public void loadUpTo(int entity, long batch, LongConsumer onJob) throws InterruptedException {
        boolean more = true;
        while (more) {
            running.acquire();
            try {
                more = database.inTransaction(transaction -> loadNext(transaction, entity, batch, onJob));
            } finally {
                running.release();
            }
        }
    }

    /** Returns whether batches up to {@code wanted} are left. */
    private boolean loadNext(LoadTransaction transaction, int id, long wanted, LongConsumer onJob) {
        Model model = transaction.model();
        Entity entity = model.entity(id).orElse(null);
        if (entity == null || transaction.loadedBatch(id) >= wanted) {
            return false;
        }
        List<Entity> family = Lineage.withDescendants(model, entity);
        transaction.lock(Lineage.locks(model, family));
        if (transaction.model().version() != model.version()) {
            // A migration came first, and may have changed the family. The next transaction locks it anew.
            return true;
        }
        List<Batch> batches = together(transaction.batchesAfter(id, transaction.loadedBatch(id)));
        if (batches.isEmpty()) {
            return false;
        }
        Batch last = batches.get(batches.size() - 1);
        onJob.accept(last.job());
        if (EntityLoad.buildIndexesFirst(transaction, model, entity, last)) {
            return true;
        }
        Instant start = Instant.now();
        Findings findings = transaction.rolledBackIf(last.dryRun(), () -> load(transaction, model, family, batches));
        transaction.finish(id, findings.log(model.version(), batches, start));
        return last.number() < wanted;
    }

    private static List<Batch> together(List<Batch> pending) {
        List<Batch> batches = new ArrayList<>();
        long events = 0;
        for (Batch batch : pending) {
            if (!batches.isEmpty()
                    && (batch.kind() != Batch.Kind.EVENTS
                            || batch.job() != batches.get(0).job()
                            || events >= EVENTS_A_LOAD)) {
                break;
            }
            batches.add(batch);
            events += batch.read();
        }
        return batches;
    }

    private Findings load(LoadTransaction transaction, Model model, List<Entity> family, List<Batch> batches) {
        Entity entity = family.get(0);
        Batch last = batches.get(batches.size() - 1);
        Findings findings = new Findings(entity, last);
        StagingReader staging = transaction.reads().staging(entity.id(), last.number());
        EntityLoad load = new EntityLoad(transaction, model, entity, staging, findings, Occasion.NEW_OBSERVATIONS);
        if (last.kind() == Batch.Kind.CHECK && load.restoreUnknown()) {
            findings.unknownRestored();
        }
        load.load(batches, tails);
        load.finish();
        for (Entity descendant : family.subList(1, family.size())) {
            if (transaction.repairs().holds(descendant)) {
                Findings repairs = new Findings(descendant, last.job());
                new EntityLoad(
                                transaction,
                                model,
                                descendant,
                                transaction.loadedStaging(descendant.id()),
                                repairs,
                                Occasion.NEW_OBSERVATIONS)
                        .finish();
                findings.addRepairs(repairs);
            }
        }
        return findings;
    }
}
