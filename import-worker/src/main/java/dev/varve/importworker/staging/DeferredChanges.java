package dev.varve.importworker.staging;

import static java.util.stream.Collectors.joining;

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
 * The changes that a new model asks of staging and that a reader or a running batch can hold up: replacing an entity's
 * view of rule errors, and dropping what a deleted entity left. No job needs them, so each has a transaction of its
 * own, and is left for later if it meets a lock.
 */
@Singleton
public class DeferredChanges {
    private static final Logger LOG = Logger.getLogger(DeferredChanges.class);

    /** A statement that waits for a lock makes every later reader wait too. */
    private static final Duration LOCK_WAIT = Duration.ofMillis(200);

    private final StagingDatabase database;
    private final Map<Integer, Change> waiting = new ConcurrentHashMap<>();

    private record Change(int entity, int modelVersion, Consumer<Handle> work) {}

    private record Stored(int id, String slug, String columns) {}

    DeferredChanges(StagingDatabase database) {
        this.database = database;
    }

    public void showRuleErrors(Model model) {
        for (Stored stored : stored()) {
            model.entity(stored.id())
                    .filter(entity -> !columns(entity).equals(stored.columns()))
                    .ifPresent(entity ->
                            begin(new Change(entity.id(), model.version(), transaction -> show(transaction, entity))));
        }
    }

    public void dropDeletedEntities(Model model) {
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

    /** Returns false after a lock or an outage, which pass. */
    private boolean attempt(Change change) {
        try {
            database.unlessOutdated(change.modelVersion(), transaction -> {
                transaction.execute("SET LOCAL lock_timeout = " + LOCK_WAIT.toMillis());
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

    private List<Stored> stored() {
        return database.jdbi()
                .withHandle(handle -> handle.select("SELECT id, slug, columns FROM stg.entity ORDER BY id")
                        .map((row, context) -> new Stored(row.getInt(1), row.getString(2), row.getString(3)))
                        .list());
    }

    private static String columns(Entity entity) {
        return entity.properties().stream()
                .map(property -> property.id() + " " + property.column())
                .collect(joining(", "));
    }

    /** Of several workers, only the first finds the columns changed. */
    private static void show(Handle transaction, Entity entity) {
        String claim = "UPDATE stg.entity SET columns = ? WHERE id = ? AND columns <> ?";
        if (transaction.execute(claim, columns(entity), entity.id(), columns(entity)) == 1) {
            new RuleErrorView(transaction, entity.slug()).show(entity);
            GrantStore.complete(transaction, "cls");
        }
    }

    private static void drop(Handle transaction, Stored deleted, Model model) {
        transaction.execute("SELECT FROM stg.entity WHERE id = ? FOR UPDATE", deleted.id());
        transaction.execute("DROP TABLE IF EXISTS " + StagingTables.observations(deleted.id()) + " CASCADE");
        // A new entity of that name takes the view over.
        if (model.entity(deleted.slug()).isEmpty()) {
            new RuleErrorView(transaction, deleted.slug()).drop();
        }
        transaction.execute("DELETE FROM stg.entity WHERE id = ?", deleted.id());
    }
}
