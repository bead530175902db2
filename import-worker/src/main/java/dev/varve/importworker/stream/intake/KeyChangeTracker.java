package dev.varve.importworker.stream.intake;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.Truncation;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.MovedRowTable.MovedRow;
import dev.varve.importworker.stream.intake.RowKeyTable.Ending;
import dev.varve.importworker.stream.intake.RowKeyTable.Entry;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.OrderedEvent;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/**
 * For one batch, works out which business key an event ends, where its message key doesn't tell. Say that the entity's
 * key is {@code email} and the message key is {@code id}. An update of id 1 to the email b must delete the email a that
 * id 1 had before, and a delete of id 1 must delete b.
 *
 * <p>That follows from the order of all events of the source row, so a late event revises what later ones ended.
 */
final class KeyChangeTracker {
    private static final int ROWS_AT_A_TIME = 2_000;

    private static final String UNKNOWN_DELETE = "A delete came for a message key whose business key is not known, and"
            + " deleted nothing. With REPLICA IDENTITY FULL on the source table, a delete names it.";

    private final StreamImport streamImport;
    private final StagedOutput output;
    private final List<MovedRow> movedRows;
    private final Set<EventId> revised;
    private final Map<UUID, List<Entry>> arrived = new LinkedHashMap<>();

    private record EntryId(UUID rowId, EventId event) {
        EntryId(Entry entry) {
            this(entry.rowId(), entry.eventId());
        }
    }

    /** It adds to all three collections. What is stored for the {@code revised} events is replaced by what arrives now. */
    KeyChangeTracker(StreamImport streamImport, StagedOutput output, List<MovedRow> movedRows, Set<EventId> revised) {
        this.streamImport = streamImport;
        this.output = output;
        this.movedRows = movedRows;
        this.revised = revised;
    }

    /**
     * The caller stages the event's own observation, unless the entry has {@code values}. Such an event leaves values
     * out, and is staged here once it is known whether its row has moved.
     */
    void add(Entry entry) {
        touch(entry.rowId()).add(entry);
    }

    /** Has a row worked out anew even if nothing is added to it, since an event that is rejected now may have counted before. */
    List<Entry> touch(UUID rowId) {
        return arrived.computeIfAbsent(rowId, unused -> new ArrayList<>(1));
    }

    void write(RowKeyTable table) {
        output.truncations()
                .forEach(truncation -> table.changedSince(truncation.time()).forEach(this::touch));
        if (arrived.isEmpty()) {
            return;
        }
        Set<EventId> replaced = Set.copyOf(revised);
        List<Truncation> truncations = new ArrayList<>(table.truncations());
        truncations.addAll(output.truncations());
        for (List<UUID> rowIds : Iterables.partition(arrived.keySet(), ROWS_AT_A_TIME)) {
            MemoryBudget.inParts(
                    rowIds,
                    rowId -> streamImport.describeRow(),
                    (some, budget) -> write(table, some, replaced, truncations, budget));
        }
    }

    private void write(
            RowKeyTable table,
            List<UUID> rowIds,
            Set<EventId> replaced,
            List<Truncation> truncations,
            MemoryBudget budget) {
        ListMultimap<UUID, Entry> stored = table.of(rowIds, budget);
        List<Entry> removed = new ArrayList<>();
        List<Entry> added = new ArrayList<>();
        Map<EntryId, Entry> changed = new HashMap<>();
        for (UUID rowId : rowIds) {
            List<Entry> standing = new ArrayList<>();
            stored.get(rowId).forEach(entry -> (replaced.contains(entry.eventId()) ? removed : standing).add(entry));
            List<Entry> all = new ArrayList<>(standing);
            all.addAll(touch(rowId));
            Map<EventId, Ending> endings = endings(OrderedEvent.inOrder(rowId, all, truncations));
            for (Entry entry : standing) {
                Ending ending = endings.getOrDefault(entry.eventId(), Ending.NONE);
                if (!ending.equals(entry.ending())) {
                    removed.add(entry);
                    revised.add(entry.eventId());
                    changed.put(new EntryId(entry), entry.with(ending));
                }
            }
            touch(rowId).forEach(entry -> added.add(entry.with(endings.getOrDefault(entry.eventId(), Ending.NONE))));
        }
        // Stored entries were read without their values, which only those that are staged again need.
        for (Entry entry : table.withValues(List.copyOf(changed.values()))) {
            Entry anew = changed.get(new EntryId(entry));
            if (anew != null) {
                added.add(entry.with(anew.ending()));
            }
        }
        removed.forEach(this::retract);
        added.forEach(this::stage);
        table.replace(removed, added);
    }

    /**
     * Follows one row through its events. An event ends the key that the row held, unless it states that key again. A row
     * that fails the filter holds none, whatever its next event says of it.
     */
    private Map<EventId, Ending> endings(List<OrderedEvent<Entry>> events) {
        Map<EventId, Ending> endings = new HashMap<>();
        String held = null;
        boolean filtered = false;
        for (OrderedEvent<Entry> ordered : events) {
            Entry entry = ordered.event();
            if (entry != null) {
                String earlier = held == null && !filtered ? entry.before() : held;
                if (earlier != null && !earlier.equals(entry.key())) {
                    boolean datedBack = Origin.followsRow(entry.header().origin())
                            && ordered.time() < entry.header().time();
                    endings.put(ordered.eventId(), new Ending(earlier, datedBack ? ordered.time() : null));
                } else if (earlier == null && events.size() == 1 && isRealDelete(entry.header())) {
                    output.warnings().add(UNKNOWN_DELETE);
                }
            }
            held = entry == null ? null : entry.key();
            filtered = entry != null && entry.header().kind() == Observation.Kind.FILTERED;
        }
        return endings;
    }

    /** A delete without a digest only stands in for an event of an erased key. */
    private static boolean isRealDelete(EventHeader header) {
        return header.kind() == Observation.Kind.DELETED && header.digest() != null;
    }

    private void retract(Entry entry) {
        String ended = entry.ending().key();
        if (ended != null) {
            output.observations().add(entry.header().retraction(streamImport.id(), ended));
        }
    }

    private void stage(Entry entry) {
        EventHeader header = entry.header();
        String ended = entry.ending().key();
        if (ended != null) {
            long time = Objects.requireNonNullElse(entry.ending().datedBackTo(), header.time());
            output.observations().add(header.asDelete().at(time).observation(streamImport.id(), ended, null));
        }
        if (entry.key() != null && entry.values() != null) {
            if (ended == null) {
                output.observations().add(header.observation(streamImport.id(), entry.key(), entry.values()));
            } else {
                movedRows.add(new MovedRow(header, entry.key(), entry.values(), ended));
            }
        }
    }
}
