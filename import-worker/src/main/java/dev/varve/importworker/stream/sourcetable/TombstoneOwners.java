package dev.varve.importworker.stream.sourcetable;

import dev.varve.events.TableName;
import dev.varve.fold.observation.Observation;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.sourcetable.TombstoneOwnerTable.Entry;
import dev.varve.importworker.stream.state.Digests;
import dev.varve.importworker.stream.state.EventId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Finds the table of a tombstone, which names none. It belongs to the table of its message key's last delete that has
 * had no tombstone yet, else to the table of the key's last event.
 *
 * <p>For example, after {@code delete supplier 1} and {@code update customer 1}, a tombstone of the key 1 is the
 * supplier's, and a second one the customer's.
 */
final class TombstoneOwners {
    /** Stands in place of a table's digest where there is no such table. */
    static final long NO_TABLE = 0;

    private TombstoneOwners() {}

    /**
     * For each tombstone among the records, the digest of its table. It stores what later batches must know.
     *
     * @param records all of one partition, in their order
     * @param firstTable the digest of the table that owns every message key of which nothing else is known
     */
    static Map<EventId, Long> of(List<DatedEvent> records, long firstTable, TombstoneOwnerTable stored) {
        Map<EventId, Long> owners = new HashMap<>();
        List<DatedEvent> keyed = records.stream()
                .filter(record -> !record.messageKey().isEmpty())
                .filter(record -> record.valueless() || record.source().table().isNamed())
                .toList();
        if (keyed.isEmpty()) {
            return owners;
        }
        int partitionId = keyed.get(0).header().partitionId();
        List<UUID> keys = keyed.stream()
                .map(record -> Digests.of(partitionId, record.messageKey().identity()))
                .toList();
        LongSummaryStatistics offsets =
                keyed.stream().mapToLong(record -> record.header().offset()).summaryStatistics();
        Map<UUID, NavigableMap<Long, Entry>> histories = new HashMap<>();
        keys.forEach(key -> histories.computeIfAbsent(
                key, unused -> new TreeMap<>(Map.of(-1L, new Entry(key, -1, firstTable, NO_TABLE)))));
        stored.around(partitionId, new HashSet<>(keys), offsets.getMin(), offsets.getMax())
                .forEach(entry -> Objects.requireNonNull(histories.get(entry.messageKey()))
                        .put(entry.offset(), entry));

        List<Entry> added = new ArrayList<>();
        for (int i = 0; i < keyed.size(); i++) {
            DatedEvent record = keyed.get(i);
            NavigableMap<Long, Entry> history = Objects.requireNonNull(histories.get(keys.get(i)));
            Entry before = history.lowerEntry(record.header().offset()).getValue();
            if (record.valueless()) {
                owners.put(record.eventId(), before.deletedIn() == NO_TABLE ? before.lastTable() : before.deletedIn());
            }
            Entry after = after(before, record);
            if ((after.lastTable() != before.lastTable() || after.deletedIn() != before.deletedIn())
                    && history.putIfAbsent(after.offset(), after) == null) {
                added.add(after);
            }
        }
        stored.add(partitionId, added);
        return owners;
    }

    private static Entry after(Entry before, DatedEvent record) {
        long offset = record.header().offset();
        if (record.valueless()) {
            return new Entry(before.messageKey(), offset, before.lastTable(), NO_TABLE);
        }
        TableName name = record.source().table();
        long table = name.digest();
        if (record.header().kind() == Observation.Kind.DELETED) {
            return new Entry(before.messageKey(), offset, table, table);
        }
        // A table that writes the key again has sent its delete's tombstone by now, or sends none.
        return new Entry(
                before.messageKey(), offset, table, before.deletedIn() == table ? NO_TABLE : before.deletedIn());
    }
}
