package dev.varve.importworker.stream.sourcetable;

import dev.varve.importworker.stream.state.StateStore;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/**
 * In topics of several tables, the offsets at which a message key passes from one table to another. They follow from
 * the topic alone, so they are written outside any batch, and hold for a retry or a reprocess too.
 */
public final class TombstoneOwnerTable {
    private final StateStore memory;

    public TombstoneOwnerTable(StateStore memory) {
        this.memory = memory;
    }

    /**
     * How a message key stands after the record at that offset. Tables are the digests of their names.
     *
     * @param deletedIn the table of a delete whose tombstone is still to come, or 0
     */
    public record Entry(UUID messageKey, long offset, long lastTable, long deletedIn) {}

    /** For each of the keys, its last entry before {@code from} and those from there to {@code to}. */
    public List<Entry> around(int lane, Collection<UUID> messageKeys, long from, long to) {
        return memory.handle()
                .createQuery("""
                        SELECT message_key, "offset", last_table, deleted_in
                        FROM unnest(:keys::uuid[]) AS wanted (key), LATERAL (
                            (SELECT * FROM stg.tombstone_owner
                             WHERE lane = :lane AND message_key = wanted.key AND "offset" < :from
                             ORDER BY "offset" DESC LIMIT 1)
                            UNION ALL
                            SELECT * FROM stg.tombstone_owner
                            WHERE lane = :lane AND message_key = wanted.key AND "offset" BETWEEN :from AND :to) found""")
                .bindArray("keys", UUID.class, messageKeys)
                .bind("lane", lane)
                .bind("from", from)
                .bind("to", to)
                .map((row, context) ->
                        new Entry((UUID) row.getObject(1), row.getLong(2), row.getLong(3), row.getLong(4)))
                .list();
    }

    public void add(int lane, List<Entry> entries) {
        if (entries.isEmpty()) {
            return;
        }
        memory.handle()
                .createUpdate("""
                        INSERT INTO stg.tombstone_owner (lane, message_key, "offset", last_table, deleted_in)
                        SELECT :lane, * FROM unnest(:keys::uuid[], :offsets::bigint[], :last::bigint[], :deleted::bigint[])
                        ON CONFLICT DO NOTHING""")
                .bind("lane", lane)
                .bindArray(
                        "keys",
                        UUID.class,
                        entries.stream().map(Entry::messageKey).toList())
                .bindArray(
                        "offsets",
                        Long.class,
                        entries.stream().map(Entry::offset).toList())
                .bindArray(
                        "last",
                        Long.class,
                        entries.stream().map(Entry::lastTable).toList())
                .bindArray(
                        "deleted",
                        Long.class,
                        entries.stream().map(Entry::deletedIn).toList())
                .execute();
    }
}
