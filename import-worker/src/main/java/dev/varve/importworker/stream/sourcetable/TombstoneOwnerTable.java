package dev.varve.importworker.stream.sourcetable;

import com.google.common.collect.Lists;
import dev.varve.importworker.stream.state.StateStore;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/**
 * For topics of several tables, stores the offsets at which a message key passes from one table to another. These
 * follow from the topic alone, so they are written outside any batch, and hold for a retry or a reprocess too.
 */
record TombstoneOwnerTable(StateStore state) {
    /**
     * How a message key stands after the record at that offset. Tables are given as the digests of their names.
     *
     * @param lastTable the table of the key's last event
     * @param deletedIn the table of a delete whose tombstone is still to come, or {@link TombstoneOwners#NO_TABLE}
     */
    record Entry(UUID messageKey, long offset, long lastTable, long deletedIn) {}

    /** For each of the keys, its last entry before the offset {@code from}, and those from there up to {@code to}. */
    List<Entry> around(int partitionId, Collection<UUID> messageKeys, long from, long to) {
        return state.handle()
                .createQuery("""
                SELECT found.* FROM unnest(:keys::uuid[]) AS wanted (key), LATERAL (
                    (SELECT * FROM stg.tombstone_owner WHERE lane = :lane AND message_key = wanted.key AND "offset" < :from
                     ORDER BY "offset" DESC LIMIT 1)
                    UNION ALL
                    SELECT * FROM stg.tombstone_owner
                    WHERE lane = :lane AND message_key = wanted.key AND "offset" BETWEEN :from AND :to) found""")
                .bindArray("keys", UUID.class, messageKeys)
                .bind("lane", partitionId)
                .bind("from", from)
                .bind("to", to)
                .map(ConstructorMapper.of(Entry.class))
                .list();
    }

    void add(int partitionId, List<Entry> entries) {
        if (entries.isEmpty()) {
            return;
        }
        state.handle()
                .createUpdate("""
                INSERT INTO stg.tombstone_owner (lane, message_key, "offset", last_table, deleted_in)
                SELECT :lane, * FROM unnest(:keys::uuid[], :offsets::bigint[], :last::bigint[], :deleted::bigint[])
                ON CONFLICT DO NOTHING""")
                .bind("lane", partitionId)
                .bindArray("keys", UUID.class, Lists.transform(entries, Entry::messageKey))
                .bindArray("offsets", Long.class, Lists.transform(entries, Entry::offset))
                .bindArray("last", Long.class, Lists.transform(entries, Entry::lastTable))
                .bindArray("deleted", Long.class, Lists.transform(entries, Entry::deletedIn))
                .execute();
    }
}
