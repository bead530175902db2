package dev.varve.loadservice.migration;

import dev.varve.loadservice.migration.OutdatedViewTable.Outdated;
import dev.varve.loadservice.table.UnresolvedReferenceStore;
import dev.varve.loadservice.transaction.EntityLocks;
import dev.varve.loadservice.transaction.LoadDatabase;
import dev.varve.loadservice.transaction.LoadTransaction;
import dev.varve.model.Model;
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

/**
 * At the start, brings the views, functions and counts that an earlier release made to today's form. Each has a
 * transaction of its own. One that a user's session has locked is left for later, and holds up neither the start nor
 * the others.
 */
@Singleton
class OutdatedViews {
    private static final Logger LOG = Logger.getLogger(OutdatedViews.class);

    /** The waits are short, since a statement that waits for a view's lock makes every later reader wait too. */
    private static final Duration FIRST_WAIT = Duration.ofMillis(20);

    private static final Duration LATER_WAIT = Duration.ofMillis(300);

    private final LoadDatabase database;
    private final Set<Outdated> waiting = ConcurrentHashMap.newKeySet();

    OutdatedViews(LoadDatabase database) {
        this.database = database;
    }

    void start(@Observes StartupEvent event) {
        for (Outdated view : database.inTransaction(transaction -> new OutdatedViewTable(transaction.handle()).all())) {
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

    /** Returns false if it met a lock or an outage, and should be tried again. */
    private boolean attempt(Outdated view, Duration wait) {
        try {
            database.useTransaction(transaction -> replace(transaction, view, wait));
            return true;
        } catch (RuntimeException e) {
            if (FailureKind.of(e) == FailureKind.OUTAGE) {
                return false;
            }
            LOG.errorf(e, "%s could not be upgraded. Remove the cause, and start Varve again", name(view));
            return true;
        }
    }

    private static void replace(LoadTransaction transaction, Outdated view, Duration wait) {
        OutdatedViewTable outdated = new OutdatedViewTable(transaction.handle());
        if (!outdated.claim(view, wait)) {
            return;
        }
        table(transaction.appliedModel().readAndHold(), view).ifPresent(table -> {
            switch (view.kind()) {
                case AT_FUNCTION -> outdated.execute(Views.createAtFunction(table));
                case CURRENT_VIEW -> outdated.execute(List.of(Views.replaceCurrent(table)));
                case UNRESOLVED_COUNT -> {
                    if (!table.entity().relationships().isEmpty()) {
                        transaction.entities().lock(EntityLocks.only(view.entity()));
                        new UnresolvedReferenceStore(transaction.handle(), table).countForTheFirstTime();
                    }
                }
            }
        });
    }

    private String name(Outdated view) {
        return table(
                        database.inTransaction(
                                transaction -> transaction.appliedModel().read()),
                        view)
                .map(table -> switch (view.kind()) {
                    case AT_FUNCTION -> Views.atFunction(table);
                    case CURRENT_VIEW -> Views.current(table);
                    case UNRESOLVED_COUNT -> "the count of unresolved references in " + table.name();
                })
                .orElse("a view of a deleted entity");
    }

    private static Optional<EntityTable> table(Model model, Outdated view) {
        return model.entity(view.entity()).map(entity -> new EntityTable(entity, model.settings()));
    }
}
