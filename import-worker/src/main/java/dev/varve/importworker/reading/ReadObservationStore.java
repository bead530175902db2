package dev.varve.importworker.reading;

import dev.varve.fold.observation.Observation;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.platform.database.Databases;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** What one reading import has staged. Each observation has its time as its offset, so a later one at that time revises it. */
final class ReadObservationStore {
    private final Handle handle;
    private final int entity;
    private final int importId;
    private final String table;

    ReadObservationStore(Handle handle, ReadingImport reading) {
        this.handle = handle;
        this.entity = reading.entity().id();
        this.importId = reading.id();
        this.table = StagedObservationStore.observations(reading.entity().id());
    }

    /** A query of the keys. The entity must have a table of observations. */
    String keys() {
        return "SELECT key FROM %s WHERE import_id = %d".formatted(table, importId);
    }

    /** The digests of the observations that count, by key and time. */
    Map<String, Map<Long, UUID>> standing(Collection<String> keys) {
        return Databases.binary(handle.createQuery("""
                        SELECT key, "offset", digest FROM (
                            SELECT DISTINCT ON (key, "offset") key, "offset", kind, digest FROM %s
                            WHERE key = ANY(%s) AND import_id = :import ORDER BY key, "offset", batch DESC) latest
                        WHERE kind <> :absent""".formatted(table, Databases.unseen(":keys", "text"))))
                .bind("keys", Databases.array(keys))
                .bind("import", importId)
                .bind("absent", Observation.Kind.ABSENT.code())
                .setFetchSize(Databases.FETCH_ROWS)
                .reduceResultSet(new HashMap<>(2 * keys.size()), (found, row, context) -> {
                    found.computeIfAbsent(row.getString(1), key -> new HashMap<>(4))
                            .put(row.getLong(2), (UUID) row.getObject(3));
                    return found;
                });
    }

    /**
     * Deletes the observations up to that batch that were revised or withdrawn by then, since they may hold an erased key's
     * values. A revision takes the batch of the first one that it replaces, as if it had always been so.
     *
     * @param keys a query of the keys whose observations are meant; empty for all
     */
    void dropRevised(long upTo, Optional<String> keys) {
        handle.execute("""
                WITH ranked AS (
                        SELECT ctid AS address, batch, min(batch) OVER same AS first,
                               batch = max(batch) OVER same AND kind <> %4$d AS stands
                        FROM %1$s WHERE import_id = %2$d AND batch <= %3$d AND %5$s
                        WINDOW same AS (PARTITION BY key, "offset")),
                     dropped AS (DELETE FROM %1$s WHERE ctid = ANY(ARRAY(SELECT address FROM ranked WHERE NOT stands)))
                UPDATE %1$s SET batch = first FROM ranked WHERE ctid = address AND stands AND first < ranked.batch""".formatted(
                        table,
                        importId,
                        upTo,
                        Observation.Kind.ABSENT.code(),
                        keys.map(query -> "key = ANY(ARRAY(" + query + "))").orElse("true")));
    }

    /** Deletes the corrections of those keys of the query that have no other observations left. */
    void dropLoneCorrections(String keys) {
        handle.execute("""
                WITH lone AS (
                    DELETE FROM stg.correction c WHERE entity = %2$d AND key = ANY(ARRAY(%3$s))
                      AND NOT EXISTS (SELECT FROM %1$s WHERE key = c.key AND import_id <> 0)
                    RETURNING key)
                DELETE FROM %1$s WHERE key = ANY(ARRAY(SELECT key FROM lone))""".formatted(table, entity, keys));
    }
}
