package dev.varve.loadservice.sql;

import com.google.common.collect.Iterators;
import dev.varve.core.ddl.Table;
import dev.varve.platform.sql.StagingReader;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** What a load reads through one connection, which is inside a transaction. */
public final class Reads {
    /** How many keys are folded together, which bounds a load's memory. */
    static final int KEYS_AT_A_TIME = 5_000;

    private final Handle handle;

    Reads(Handle handle) {
        this.handle = handle;
    }

    public EntityReader table(Table table) {
        return new EntityReader(handle, table);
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

    /** Every key that the table or staging has, but for those that the batches from first to last list. */
    public Iterator<List<String>> otherKeys(Table table, StagingReader staging, long first, long last) {
        return keys("SELECT key FROM (%s%s EXCEPT SELECT key FROM (%s) listed) others ORDER BY key"
                .formatted(
                        table(table).keysQuery(),
                        staging.keysQuery().map(query -> " UNION ALL " + query).orElse(""),
                        listed(table.entity().id(), first, last)));
    }

    /** A migration may come before staging has its views, and lists nothing. */
    private static String listed(int entity, long first, long last) {
        return last < first ? "SELECT '' AS key WHERE false" : """
                SELECT key COLLATE "C", (part::bigint << 32) + n AS place
                FROM stg.batch_parts, unnest(keys) WITH ORDINALITY listed (key, n)
                WHERE entity = %d AND batch BETWEEN %d AND %d""".formatted(entity, first, last);
    }

    /** The query runs when the first keys are asked for. */
    private Iterator<List<String>> keys(String query) {
        Supplier<Iterator<String>> keys = () -> handle.createQuery(query)
                .setFetchSize(KEYS_AT_A_TIME)
                .map((row, context) -> row.getString(1))
                .iterator();
        return Iterators.partition(
                Iterators.concat(Iterators.transform(Iterators.singletonIterator(keys), Supplier::get)),
                KEYS_AT_A_TIME);
    }
}
