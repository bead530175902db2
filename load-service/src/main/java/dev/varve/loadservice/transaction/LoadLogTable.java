package dev.varve.loadservice.transaction;

import dev.varve.model.Entity;
import dev.varve.platform.erasure.KeyQuoteStore;
import dev.varve.protocol.message.LoadLog;
import java.time.Duration;
import org.jdbi.v3.core.Handle;

/** The table {@code cor.load_log}. It is for users alone: Varve keeps its own counts and watermarks elsewhere. */
public final class LoadLogTable {
    private final Handle handle;

    public LoadLogTable(Handle handle) {
        this.handle = handle;
    }

    void add(LoadLog log) {
        handle.createUpdate("""
                        INSERT INTO cor.load_log (
                            id, kind, job, entity, entity_id, change_number, batch, model_version, dry_run, started_at,
                            ended_at, read, rejected, inserted, updated, removed, repaired, unresolved, warnings,
                            keys_added, keys_changed, keys_deleted)
                        VALUES (
                            :id, lower(:kind), :job, :entity, :entityId, :changeNumber, :batch, :modelVersion, :dryRun, :startedAt,
                            :endedAt, :read, :rejected, :inserted, :updated, :removed, :repaired, :unresolved, :warnings,
                            :keysAdded, :keysChanged, :keysDeleted)""")
                .bindMethods(log)
                .bindArray("warnings", String.class, log.warnings())
                .execute();
    }

    /** Removes the warnings that quote an erased key from the entity's logs. */
    public void dropWarnings(Entity entity, KeyQuoteStore quotes) {
        quotes.dropFrom("cor.load_log", "warnings", "entity = '%s'".formatted(entity.slug()));
    }

    /** Returns how many it has deleted. */
    int deleteOlderThan(Duration age, int limit) {
        return handle.execute("""
                DELETE FROM cor.load_log WHERE id IN (
                    SELECT id FROM cor.load_log WHERE ended_at < now() - make_interval(secs => ?)
                    LIMIT ? FOR UPDATE SKIP LOCKED)""", age.toSeconds(), limit);
    }
}
