package dev.varve.loadservice.migration;

import dev.varve.loadservice.table.UnresolvedReferenceStore;
import dev.varve.loadservice.transaction.LoadDatabase;
import dev.varve.model.Model;
import dev.varve.model.json.Json;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.Views;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;

/**
 * Brings the views, functions and counts that a migration has listed in {@code cor.outdated_view} to today's form, at the
 * start. Each has a transaction of its own. One that a user's session has locked is left for later, and holds up
 * neither the start nor the others.
 */
@Singleton
class OutdatedViews {
    private static final Logger LOG = Logger.getLogger(OutdatedViews.class);

    /** A statement that waits for a view's lock makes every later reader wait too. */
    private static final Duration FIRST_WAIT = Duration.ofMillis(20);

    private static final Duration LATER_WAIT = Duration.ofMillis(300);

    private final LoadDatabase database;
    private final Set<Outdated> waiting = ConcurrentHashMap.newKeySet();

    private enum Kind {
        AT_FUNCTION,
        CURRENT_VIEW,
        UNRESOLVED_COUNT;

        String nameIn(EntityTable table) {
            return switch (this) {
                case AT_FUNCTION -> Views.atFunction(table);
                case CURRENT_VIEW -> Views.current(table);
                case UNRESOLVED_COUNT -> "the count of unresolved references in " + table.name();
            };
        }

        List<String> statements(EntityTable table) {
            return switch (this) {
                case AT_FUNCTION -> Views.createAtFunction(table);
                case CURRENT_VIEW -> List.of(Views.replaceCurrent(table));
                case UNRESOLVED_COUNT -> UnresolvedReferenceStore.firstCount(table);
            };
        }
    }

    private record Outdated(int entity, Kind kind) {}

    OutdatedViews(LoadDatabase database) {
        this.database = database;
    }

    void start(@Observes StartupEvent event) {
        List<Outdated> listed = database.jdbi()
                .withHandle(handle -> handle.select("SELECT entity, kind FROM cor.outdated_view ORDER BY 1, 2")
                        .map((row, context) -> new Outdated(row.getInt(1), Kind.valueOf(row.getString(2))))
                        .list());
        for (Outdated view : listed) {
            if (!attempt(view, FIRST_WAIT)) {
                LOG.warnf("%s is locked by another session, and is upgraded when that lets go", name(view));
                waiting.add(view);
            }
        }
    }

    @Scheduled(
            every = "3s",
            concurrentExecution = Scheduled.ConcurrentExecution.SKIP,
            skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void retry() {
        waiting.removeIf(view -> attempt(view, LATER_WAIT));
    }

    /** Returns false after a lock or an outage, which pass. */
    private boolean attempt(Outdated view, Duration wait) {
        try {
            database.jdbi().useTransaction(transaction -> replace(transaction, view, wait));
            return true;
        } catch (RuntimeException e) {
            if (FailureKind.of(e) == FailureKind.OUTAGE) {
                return false;
            }
            LOG.errorf(e, "%s could not be upgraded. Remove the cause, and start Varve again", name(view));
            return true;
        }
    }

    private static void replace(Handle transaction, Outdated view, Duration wait) {
        transaction.execute("SET LOCAL lock_timeout = " + wait.toMillis());
        // Of two replicas, only one deletes the row.
        String claim = "DELETE FROM cor.outdated_view WHERE entity = ? AND kind = ?";
        if (transaction.execute(claim, view.entity(), view.kind().name()) == 1) {
            // No apply can commit meanwhile.
            table(transaction, view, " FOR SHARE")
                    .map(view.kind()::statements)
                    .orElse(List.of())
                    .forEach(transaction::execute);
        }
    }

    private String name(Outdated view) {
        return database.jdbi()
                .withHandle(handle -> table(handle, view, ""))
                .map(view.kind()::nameIn)
                .orElse("a view of a deleted entity");
    }

    private static Optional<EntityTable> table(Handle handle, Outdated view, String lock) {
        Model model = Json.read(
                handle.select("SELECT document FROM cor.model" + lock)
                        .mapTo(String.class)
                        .one(),
                Model.class);
        return model.entity(view.entity()).map(entity -> new EntityTable(entity, model.settings()));
    }
}
