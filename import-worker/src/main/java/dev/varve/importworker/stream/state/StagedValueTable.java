package dev.varve.importworker.stream.state;

import dev.varve.fold.observation.Observation;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.model.Entity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.statement.Query;

/** Looks up the values that events have in staging now, after all their revisions. */
public final class StagedValueTable {
    /** Takes the staging table, the entity's id, a condition on the observations and the code of a stated one. */
    private static final String LATEST = """
            SELECT lane, "offset", key, "values" FROM (
                SELECT DISTINCT ON (key, lane, "offset") * FROM %s
                WHERE batch NOT IN (SELECT number FROM stg.batch WHERE entity = %d AND dry_run) AND %s
                ORDER BY key, lane, "offset", batch DESC, kind) latest
            WHERE kind = %d""";

    private final StateStore memory;
    private final Entity entity;

    public StagedValueTable(StateStore memory, Entity entity) {
        this.memory = memory;
        this.entity = entity;
    }

    /** By event and business key. Outside a correction it finds only those keys, since staging is indexed by key. */
    public Map<EventId, Map<String, byte[]>> of(List<EventId> events, List<String> keys) {
        if (!StagedObservationStore.hasObservations(memory.handle(), entity.id())) {
            return Map.of();
        }
        Query query = memory.isCopy()
                ? memory.handle().createQuery("SELECT * FROM " + copyByEvent() + " WHERE " + StateStore.AT_SLOTS)
                : memory.query(latest("import_id = :import AND key = ANY(:keys) AND " + StateStore.AT_SLOTS))
                        .bindArray("keys", String.class, keys);
        return StateStore.withSlots(query, events).reduceResultSet(new HashMap<>(), (found, row, context) -> {
            found.computeIfAbsent(new EventId(row.getInt(1), row.getLong(2)), event -> new HashMap<>())
                    .put(row.getString(3), row.getBytes(4));
            return found;
        });
    }

    /** A correction asks for most events, so it reads staging once, at its first question. */
    private String copyByEvent() {
        memory.handle().execute("""
                CREATE TEMP TABLE IF NOT EXISTS staged_values AS %s;
                CREATE INDEX IF NOT EXISTS staged_values_by_event ON pg_temp.staged_values (lane, "offset")""".formatted(latest("lane IN (SELECT id FROM stg.lane)")));
        return "pg_temp.staged_values";
    }

    private String latest(String condition) {
        return LATEST.formatted(
                StagedObservationStore.observations(entity.id()),
                entity.id(),
                condition,
                Observation.Kind.STATED.code());
    }
}
