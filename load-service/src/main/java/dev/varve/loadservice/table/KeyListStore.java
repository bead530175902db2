package dev.varve.loadservice.table;

import com.google.common.collect.Iterators;
import dev.varve.fold.memory.Lazily;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.KeyColumns;
import java.util.Iterator;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Lists the keys of one entity that a load or a migration must refold, each once and some at a time. The handle must be
 * inside a transaction. A query runs when its first keys are asked for.
 */
public final class KeyListStore {
    private final Handle handle;
    private final EntityTable table;
    private final StagingViewStore staging;
    private final int keysAtATime;

    public KeyListStore(Handle handle, EntityTable table, StagingViewStore staging, int keysAtATime) {
        this.handle = handle;
        this.table = table;
        this.staging = staging;
        this.keysAtATime = keysAtATime;
    }

    /**
     * The keys that those consecutive batches may have changed. A file's keys come in its order, which new rows are
     * numbered in. The keys of events come sorted, since neighbours then share pages of the tables and their indexes.
     */
    public Iterator<List<String>> of(List<StagedBatch> batches) {
        StagedBatch first = batches.get(0);
        if (first.scope() == StagedBatch.Scope.SOLE) {
            return all();
        }
        String listed = """
                SELECT key COLLATE "C", (part::bigint << 32) + n AS place
                FROM stg.batch_parts, unnest(keys) WITH ORDINALITY listed (key, n)
                WHERE entity = %d AND batch BETWEEN %d AND %d""".formatted(
                        table.entity().id(),
                        first.number(),
                        batches.get(batches.size() - 1).number());
        Iterator<List<String>> keys = keys(
                first.kind() == StagedBatch.Kind.EVENTS
                        ? "SELECT DISTINCT key FROM (%s) listed ORDER BY key".formatted(listed)
                        : "SELECT key FROM (%s) listed GROUP BY key ORDER BY min(place)".formatted(listed));
        if (batches.stream().noneMatch(batch -> batch.scope() == StagedBatch.Scope.ALL)) {
            return keys;
        }
        return Iterators.concat(
                keys,
                keys("SELECT key FROM (%s EXCEPT SELECT key FROM (%s) listed) others ORDER BY key"
                        .formatted(known(), listed)));
    }

    /** Every key that the table or staging has. */
    public Iterator<List<String>> all() {
        return keys("SELECT DISTINCT key FROM (%s) known ORDER BY key".formatted(known()));
    }

    private String known() {
        return "SELECT (%s) COLLATE \"C\" AS key FROM %s WHERE %s <> -1%s"
                .formatted(
                        new KeyColumns(table.entity().keys()).text(),
                        table.name(),
                        table.surrogateKey(),
                        staging.keysQuery().map(query -> " UNION ALL " + query).orElse(""));
    }

    private Iterator<List<String>> keys(String query) {
        return Iterators.partition(
                Lazily.iterate(() -> handle.createQuery(query)
                        .setFetchSize(keysAtATime)
                        .map((row, context) -> row.getString(1))
                        .iterator()),
                keysAtATime);
    }
}
