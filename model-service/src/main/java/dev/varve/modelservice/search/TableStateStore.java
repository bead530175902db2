package dev.varve.modelservice.search;

import dev.varve.model.Entity;
import dev.varve.modelservice.database.ModelDatabase;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what an entity's table has shown since which clock time, through the other services' views. */
final class TableStateStore {
    private final ModelDatabase database;
    private final int entity;

    TableStateStore(ModelDatabase database, Entity entity) {
        this.database = database;
        this.entity = entity.id();
    }

    /** Why no fold of staging gives what a table showed. The names are stored. */
    enum Gap {
        UNRECORDED,
        HELD_EVENTS
    }

    record State(long batch, int modelVersion, @Nullable Gap gap) {}

    /** Empty if the table was created later. */
    Optional<State> at(Instant clock) {
        return database.findOne("""
                SELECT batch, model_version, gap FROM cor.table_states
                WHERE entity = ? AND since <= ? ORDER BY since DESC LIMIT 1""", State.class, entity, clock.atOffset(ZoneOffset.UTC));
    }

    /** Whether a forget has flowed down since that batch, which rewrites earlier batches. */
    boolean hasInputErasureAfter(long batch) {
        return database.one(
                "SELECT EXISTS (SELECT FROM stg.input_erasures WHERE entity = ? AND batch > ?)",
                boolean.class,
                entity,
                batch);
    }

    /** The first later time whose state has no gap. */
    Optional<Instant> nextKnown(Instant clock) {
        return database.findOne("""
                        SELECT since FROM cor.table_states
                        WHERE entity = ? AND since > ? AND gap IS NULL ORDER BY since LIMIT 1""", OffsetDateTime.class, entity, clock.atOffset(ZoneOffset.UTC))
                .map(OffsetDateTime::toInstant);
    }
}
