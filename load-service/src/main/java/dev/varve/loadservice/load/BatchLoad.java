package dev.varve.loadservice.load;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.version.SurrogateKeys.Occasion;
import dev.varve.loadservice.transaction.LoadTransaction;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.platform.staging.StagingReader;
import dev.varve.platform.table.EntityTable;
import java.util.Iterator;
import java.util.List;

/**
 * The load of some batches into their entity's table, with the repairs of its descendants.
 *
 * @param family the entity and its descendants, parents first; the transaction has locked them
 * @param batches several only where they are neighbours of one stream
 */
record BatchLoad(LoadTransaction transaction, Model model, List<Entity> family, List<StagedBatch> batches) {

    Entity entity() {
        return family.get(0);
    }

    StagedBatch last() {
        return batches.get(batches.size() - 1);
    }

    StagingReader staging() {
        return transaction.reads().staging(entity().id(), last().number());
    }

    Findings loadAll(FoldCheckpointCache tails) {
        Findings findings = new Findings(entity(), last());
        EntityLoad load = begin(entity(), staging(), findings);
        if (last().kind() == StagedBatch.Kind.CHECK && load.restoreUnknown()) {
            findings.unknownRestored();
        }
        load.load(batches, tails);
        finish(load, findings);
        if (last().kind() == StagedBatch.Kind.ERASURE && !last().dryRun()) {
            transaction.eraseTraces(new EntityTable(entity(), model.settings()), last().job());
        }
        return findings;
    }

    /** The keys that {@link #loadAll} would fold, some at a time. */
    Iterator<List<String>> keys() {
        return begin(entity(), staging(), new Findings(entity(), last())).keys(batches);
    }

    /** Loads only those keys, to see whether PostgreSQL takes their rows. */
    void tryKeys(List<String> keys, StagingReader staging) {
        transaction.repairs().clear();
        Findings findings = new Findings(entity(), last());
        EntityLoad load = begin(entity(), staging, findings);
        load.fold(keys);
        finish(load, findings);
        transaction.checkConstraints();
    }

    private void finish(EntityLoad load, Findings findings) {
        load.finish();
        for (Entity descendant : family.subList(1, family.size())) {
            if (transaction.repairs().holds(descendant)) {
                Findings repairs = new Findings(descendant, last().job());
                begin(descendant, transaction.loadedStaging(descendant.id()), repairs)
                        .finish();
                findings.addRepairs(repairs);
            }
        }
    }

    private EntityLoad begin(Entity entity, StagingReader staging, Findings findings) {
        return new EntityLoad(transaction, model, entity, staging, findings, Occasion.NEW_OBSERVATIONS);
    }
}
