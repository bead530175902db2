package dev.varve.loadservice.table;

import com.google.common.collect.Iterators;
import dev.varve.fold.memory.Lazily;
import dev.varve.platform.staging.StagingReader;
import dev.varve.platform.table.EntityTable;
import java.util.Iterator;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** What a load reads through one connection, which is inside a transaction. */
public final class KeyListStore {
    /** How many keys are folded together at most. */
    public static final int KEYS_AT_A_TIME = 5_000;

    private final Handle handle;

    public KeyListStore(Handle handle) {
        this.handle = handle;
    }

    public RowReadStore table(EntityTable table) {
        return new RowReadStore(handle, table);
    }

    /** Staging for the load of that batch. */
    public StagingReader staging(int entity, long batch) {
        return StagingReader.loading(handle, entity, batch);
    }

    /** The keys that a batch lists, each once and in their order, some at a time. */
    public Iterator<List<String>> listedKeys(int entity, long batch) {
        return keys(
                "SELECT key FROM (%s) listed GROUP BY key ORDER BY min(place)".formatted(listed(entity, batch, batch)));
    }

    /**
     * The keys that those batches list, each once and sorted. Neighbours in that order tend to share pages of the tables
     * and their indexes, which events in their own order would visit again and again.
     */
    public Iterator<List<String>> sortedKeys(int entity, long first, long last) {
        return keys("SELECT DISTINCT key FROM (%s) listed ORDER BY key".formatted(listed(entity, first, last)));
    }

    /** Every key that the table or staging has. */
    public Iterator<List<String>> allKeys(EntityTable table, StagingReader staging) {
        return keys("SELECT DISTINCT key FROM (%s) known ORDER BY key".formatted(known(table, staging)));
    }

    /** The same, but for those that the batches from first to last list. */
    public Iterator<List<String>> otherKeys(EntityTable table, StagingReader staging, long first, long last) {
        return keys("SELECT key FROM (%s EXCEPT SELECT key FROM (%s) listed) others ORDER BY key"
                .formatted(known(table, staging), listed(table.entity().id(), first, last)));
    }

    private String known(EntityTable table, StagingReader staging) {
        return table(table).keysQuery()
                + staging.keysQuery().map(query -> " UNION ALL " + query).orElse("");
    }

    private static String listed(int entity, long first, long last) {
        return """
                SELECT key COLLATE "C", (part::bigint << 32) + n AS place
                FROM stg.batch_parts, unnest(keys) WITH ORDINALITY listed (key, n)
                WHERE entity = %d AND batch BETWEEN %d AND %d""".formatted(entity, first, last);
    }

    /** The query runs when the first keys are asked for. */
    private Iterator<List<String>> keys(String query) {
        return Iterators.partition(
                Lazily.iterate(() -> handle.createQuery(query)
                        .setFetchSize(KEYS_AT_A_TIME)
                        .map((row, context) -> row.getString(1))
                        .iterator()),
                KEYS_AT_A_TIME);
    }
}
