package dev.varve.importworker.model;

import static java.util.stream.Collectors.joining;

import dev.varve.importworker.staging.StagedEntityTable;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.platform.database.GrantStore;
import dev.varve.platform.failure.FailureKind;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;

/**
 * Makes the changes that a new model asks of staging but that no job needs: replacing an entity's view of rule errors,
 * and dropping what a deleted entity left. A user's query or a running batch can block them, so each has a transaction
 * of its own, and is tried again later if it meets a lock.
 */
@Singleton
class DeferredStagingChanges {
    private static final Logger LOG = Logger.getLogger(DeferredStagingChanges.class);

    /** It is short, since every later reader would queue behind a statement that waits for its lock. */
    private static final Duration LOCK_WAIT = Duration.ofMillis(200);

    private final StagingDatabase database;
    private final Map<Integer, Change> waiting = new ConcurrentHashMap<>();

    private record Change(int entity, int modelVersion, Consumer<Handle> work) {}

    DeferredStagingChanges(StagingDatabase database) {
        this.database = database;
    }

    void showRuleErrors(Model model) {
        for (StagedEntityTable.Row stored : stored()) {
            model.entity(stored.id())
                    .filter(entity -> !columns(entity).equals(stored.columns()))
                    .ifPresent(entity ->
                            begin(new Change(entity.id(), model.version(), transaction -> show(transaction, entity))));
        }
    }

    void dropDeletedEntities(Model model) {
        stored().stream()
                .filter(stored -> stored.id() <= model.lastId()
                        && model.entity(stored.id()).isEmpty())
                .forEach(stored -> begin(
                        new Change(stored.id(), model.version(), transaction -> drop(transaction, stored, model))));
    }

    @Scheduled(
            every = "2s",
            concurrentExecution = Scheduled.ConcurrentExecution.SKIP,
            skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void retry() {
        waiting.values().stream().filter(this::attempt).forEach(change -> waiting.remove(change.entity(), change));
    }

    private void begin(Change change) {
        if (!attempt(change)) {
            LOG.infof("staging of entity %d is in use, and follows the model once it is free", change.entity());
            waiting.put(change.entity(), change);
        }
    }

    /** Returns false if the change met a lock or an outage, and should be tried again. */
    private boolean attempt(Change change) {
        try {
            database.unlessOutdated(change.modelVersion(), transaction -> {
                new StagedEntityTable(transaction).limitLockWaits(LOCK_WAIT);
                change.work().accept(transaction);
            });
            return true;
        } catch (RuntimeException e) {
            if (FailureKind.isTransient(e)) {
                return false;
            }
            LOG.errorf(
                    e,
                    "staging of entity %d could not follow the model, and tries again at the next apply",
                    change.entity());
            return true;
        }
    }

    private List<StagedEntityTable.Row> stored() {
        return database.jdbi().withHandle(handle -> new StagedEntityTable(handle).all());
    }

    private static String columns(Entity entity) {
        return entity.properties().stream()
                .map(property -> property.id() + " " + property.column())
                .collect(joining(", "));
    }

    private static void show(Handle transaction, Entity entity) {
        if (new StagedEntityTable(transaction).changeColumns(entity.id(), columns(entity))) {
            new RuleErrorViewStore(transaction, entity.slug()).show(entity);
            GrantStore.complete(transaction, "cls");
        }
    }

    private static void drop(Handle transaction, StagedEntityTable.Row deleted, Model model) {
        StagedEntityTable entities = new StagedEntityTable(transaction);
        entities.dropObservations(deleted.id());
        // If a new entity has the same slug, the view is now that entity's.
        if (model.entity(deleted.slug()).isEmpty()) {
            new RuleErrorViewStore(transaction, deleted.slug()).drop();
        }
        // Last, since it may delete millions of rows, which every attempt that then meets a lock would roll back.
        entities.delete(deleted.id());
    }
}
