package dev.varve.loadservice.transaction;

import dev.varve.loadservice.table.SchemaStore;
import dev.varve.model.Model;
import dev.varve.platform.outbox.Outbox;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** The transaction of one load or migration: its connection, its savepoints, and the service's own tables. */
public final class LoadTransaction {
    private final Handle handle;
    private final Outbox outbox;
    private final AppliedModelTable appliedModel;
    private final EntityStateTable entities;

    LoadTransaction(Handle handle, Outbox outbox, AtomicReference<Model> lastReadModel) {
        this.handle = handle;
        this.outbox = outbox;
        this.appliedModel = new AppliedModelTable(handle, lastReadModel);
        this.entities = new EntityStateTable(handle);
    }

    public Handle handle() {
        return handle;
    }

    public Outbox outbox() {
        return outbox;
    }

    public AppliedModelTable appliedModel() {
        return appliedModel;
    }

    public EntityStateTable entities() {
        return entities;
    }

    /** Runs the work in a transaction on another connection, which sees nothing of what this one has written. */
    public void onSecondConnection(Consumer<Handle> work) {
        try (Handle connection = handle.getJdbi().open()) {
            connection.useTransaction(work::accept);
        }
    }

    /** Takes back what the work writes, after checking the deferred constraints that a commit would have checked. */
    public <T> T rolledBack(Supplier<T> work) {
        handle.savepoint("dry_run");
        T result = work.get();
        new SchemaStore(handle).checkDeferredConstraints();
        handle.rollbackToSavepoint("dry_run");
        return result;
    }
}
