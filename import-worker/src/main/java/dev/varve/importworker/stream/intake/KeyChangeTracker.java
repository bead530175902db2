package dev.varve.importworker.stream.intake;

import com.google.common.collect.Iterables;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.Truncation;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.MovedRowValues.Heir;
import dev.varve.importworker.stream.intake.RowKeyTable.Entry;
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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out which business key an event ends, where the message key doesn't tell. That follows from the order of all
 * the message key's events, so a late one revises what later ones ended.
 */
final class KeyChangeTracker {
    private static final int ROWS_AT_A_TIME = 2_000;

    private final StreamImport streamImport;
    private final StagedOutput output;
    private final List<Heir> heirs;
    private final Set<EventId> revised;
    private final Map<UUID, List<Entry>> arrived = new LinkedHashMap<>();

    /**
     * The business key that an event ends. The event that dates this one back may be staged under another key, so the
     * delete has to carry the earlier time itself.
     */
    private record Ending(@Nullable String key, @Nullable Long datedBackTo) {
        static final Ending NONE = new Ending(null, null);

        Entry of(Entry entry) {
            return entry.ending(key, datedBackTo);
        }
    }

    /** It adds to all three. What is stored for the {@code revised} events is replaced by what arrives now. */
    KeyChangeTracker(StreamImport streamImport, StagedOutput output, List<Heir> heirs, Set<EventId> revised) {
        this.streamImport = streamImport;
        this.output = output;
        this.heirs = heirs;
        this.revised = revised;
    }

    /** An entry's own observation is staged here only if it has {@code values}, since it may then be an heir. */
    void add(Entry entry) {
        touch(entry.row()).add(entry);
    }

    /** Has a row looked at whose event was rejected, but may have counted before. */
    List<Entry> touch(UUID row) {
        return arrived.computeIfAbsent(row, unused -> new ArrayList<>(1));
    }

    void write(RowKeyTable table) {
        output.truncations().forEach(cut -> table.since(cut.time()).forEach(this::touch));
        if (arrived.isEmpty()) {
            return;
        }
        List<Truncation> truncations = new ArrayList<>(table.truncations());
        truncations.addAll(output.truncations());
        for (List<UUID> rows : Iterables.partition(arrived.keySet(), ROWS_AT_A_TIME)) {
            MemoryBudget.inParts(
                    rows, row -> streamImport.describeRow(), (some, budget) -> write(table, some, truncations, budget));
        }
    }

    private void write(RowKeyTable table, List<UUID> rows, List<Truncation> truncations, MemoryBudget budget) {
        Map<UUID, List<Entry>> stored = table.of(rows, budget).stream().collect(Collectors.groupingBy(Entry::row));
        List<Entry> removed = new ArrayList<>();
        List<Entry> added = new ArrayList<>();
        Map<EventId, Entry> changed = new HashMap<>();
        rows.forEach(row -> settle(row, stored.getOrDefault(row, List.of()), truncations, removed, added, changed));
        for (Entry entry : table.withValues(List.copyOf(changed.values()))) {
            Entry ending = Objects.requireNonNull(changed.get(entry.header().eventId()));
            stage(entry.ending(ending.ended(), ending.endedAt()), added);
        }
        table.replace(removed, added);
    }

    /** Stored entries that now end another key go to {@code changed}, since they lack their values. */
    private void settle(
            UUID row,
            List<Entry> stored,
            List<Truncation> truncations,
            List<Entry> removed,
            List<Entry> added,
            Map<EventId, Entry> changed) {
        List<Entry> standing = new ArrayList<>();
        for (Entry entry : stored) {
            if (revised.contains(entry.header().eventId())) {
                retract(entry, removed);
            } else {
                standing.add(entry);
            }
        }
        List<Entry> all = new ArrayList<>(standing);
        all.addAll(touch(row));
        Map<EventId, Ending> ended = ended(OrderedEvent.inOrder(row, all, Entry::header, truncations));
        for (Entry entry : standing) {
            Ending ending = ended.getOrDefault(entry.header().eventId(), Ending.NONE);
            if (!ending.equals(new Ending(entry.ended(), entry.endedAt()))) {
                retract(entry, removed);
                revised.add(entry.header().eventId());
                changed.put(entry.header().eventId(), ending.of(entry));
            }
        }
        touch(row)
                .forEach(entry -> stage(
                        ended.getOrDefault(entry.header().eventId(), Ending.NONE)
                                .of(entry),
                        added));
    }

    private Map<EventId, Ending> ended(List<OrderedEvent<Entry>> events) {
        Map<EventId, Ending> ended = new HashMap<>();
        String held = null;
        for (OrderedEvent<Entry> placed : events) {
            Entry entry = placed.event();
            if (entry != null) {
                String earlier = held == null ? entry.before() : held;
                if (earlier != null && !earlier.equals(entry.key())) {
                    boolean datedBack = Origin.followsRow(entry.header().origin())
                            && placed.time() < entry.header().time();
                    ended.put(placed.eventId(), new Ending(earlier, datedBack ? placed.time() : null));
                } else if (earlier == null && unknownDelete(entry, events)) {
                    output.warnings()
                            .add(
                                    "A delete came for a message key whose business key is not known, and"
                                            + " deleted nothing. With REPLICA IDENTITY FULL on the source table, a delete names it.");
                }
            }
            held = entry == null ? null : entry.key();
        }
        return ended;
    }

    /** A delete without a digest stands for an event of an erased key. */
    private static boolean unknownDelete(Entry entry, List<OrderedEvent<Entry>> events) {
        return events.size() == 1
                && entry.header().kind() == Observation.Kind.DELETED
                && entry.header().digest() != null;
    }

    private void retract(Entry entry, List<Entry> removed) {
        removed.add(entry);
        if (entry.ended() != null) {
            output.observations().add(entry.header().retraction(streamImport.id(), entry.ended()));
        }
    }

    private void stage(Entry entry, List<Entry> added) {
        added.add(entry);
        String ended = entry.ended();
        if (ended != null) {
            long time =
                    Objects.requireNonNullElse(entry.endedAt(), entry.header().time());
            output.observations().add(entry.header().leaving().at(time).of(streamImport.id(), ended, null));
        }
        if (entry.key() != null && entry.values() != null) {
            if (ended == null) {
                output.observations().add(entry.header().of(streamImport.id(), entry.key(), entry.values()));
            } else {
                heirs.add(new Heir(entry.header(), entry.key(), entry.values(), ended));
            }
        }
    }
}
