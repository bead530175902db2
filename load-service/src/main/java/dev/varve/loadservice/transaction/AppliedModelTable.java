package dev.varve.loadservice.transaction;

import dev.varve.model.Model;
import dev.varve.model.json.Json;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jdbi.v3.core.Handle;

/** The table {@code cor.model}, whose one row holds the model version that the entity tables have. */
public final class AppliedModelTable {
    private final Handle handle;
    private final AtomicReference<Model> lastRead;

    /** {@code lastRead} is shared by all transactions, and spares them parsing a model that has not changed. */
    AppliedModelTable(Handle handle, AtomicReference<Model> lastRead) {
        this.handle = handle;
        this.lastRead = lastRead;
    }

    /** After this call, a migration may still change any entity that the transaction has not locked. */
    public Model read() {
        Model known = Objects.requireNonNull(lastRead.get());
        Model model = handle.select("SELECT document FROM cor.model WHERE version <> ?", known.version())
                .mapTo(String.class)
                .findOne()
                .map(document -> Json.read(document, Model.class))
                .orElse(known);
        lastRead.set(model);
        return model;
    }

    /** Keeps any migration from starting until this transaction ends. */
    public Model readAndHold() {
        handle.execute("SELECT FROM cor.model FOR SHARE");
        return read();
    }

    /** False once that version's job has ended, or a later apply has overtaken it. */
    public boolean isProposed(int version) {
        return handle.select("SELECT EXISTS (SELECT FROM model.proposed_version WHERE number = ?)", version)
                .mapTo(boolean.class)
                .one();
    }

    /** Waits for any other migration to end. Returns false if that version was attempted before. */
    public boolean claimMigration(int version) {
        return handle.execute("UPDATE cor.model SET attempted = ? WHERE attempted < ?", version, version) == 1;
    }

    public void save(Model model) {
        handle.execute("UPDATE cor.model SET version = ?, document = ?", model.version(), Json.write(model));
    }
}
