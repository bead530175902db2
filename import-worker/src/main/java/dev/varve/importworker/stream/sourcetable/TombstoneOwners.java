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
 * A tombstone names no table. It belongs to the table of its message key's last delete that has had no tombstone yet,
 * else to that of the key's last event.
 */
final class TombstoneOwners {
    /** In place of a table's digest. */
    static final long NO_TABLE = 0;

    private TombstoneOwners() {}

    /**
     * The digests of the tables of those records that are tombstones.
     *
     * @param records of one lane
     * @param firstTable the digest of the table that has every message key of which nothing else is known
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
        int lane = keyed.get(0).header().partitionId();
        List<UUID> keys = keyed.stream()
                .map(record -> Digests.of(lane, record.messageKey().identity()))
                .toList();
        LongSummaryStatistics offsets =
                keyed.stream().mapToLong(record -> record.header().offset()).summaryStatistics();
        Map<UUID, NavigableMap<Long, Entry>> histories = new HashMap<>();
        keys.forEach(key -> histories.computeIfAbsent(
                key, unused -> new TreeMap<>(Map.of(-1L, new Entry(key, -1, firstTable, NO_TABLE)))));
        stored.around(lane, new HashSet<>(keys), offsets.getMin(), offsets.getMax())
                .forEach(entry -> Objects.requireNonNull(histories.get(entry.messageKey()))
                        .put(entry.offset(), entry));

        List<Entry> added = new ArrayList<>();
        for (int i = 0; i < keyed.size(); i++) {
            DatedEvent record = keyed.get(i);
            NavigableMap<Long, Entry> history = Objects.requireNonNull(histories.get(keys.get(i)));
            Entry before = history.lowerEntry(record.header().offset()).getValue();
            if (record.valueless()) {
                owners.put(
                        record.header().eventId(),
                        before.deletedIn() == NO_TABLE ? before.lastTable() : before.deletedIn());
            }
            Entry after = after(before, record);
            if ((after.lastTable() != before.lastTable() || after.deletedIn() != before.deletedIn())
                    && history.putIfAbsent(after.offset(), after) == null) {
                added.add(after);
            }
        }
        stored.add(lane, added);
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
