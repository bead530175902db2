package dev.varve.importworker.stream.join;

import dev.varve.events.EventRow;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.fold.observation.Truncation;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.OrderedEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A source row at the end of an instant in which it changed.
 *
 * @param row with the values that its event left out; null once it is deleted
 */
record SourceRowState(long time, EventId cause, @Nullable EventRow row) {
    /** A kept event. {@code stated} is its row as {@link RowSpillBuffer} holds it, unless it deletes. */
    private record Event(
            EventHeader header,
            UUID row,
            @Nullable UUID heirOf,
            @Nullable EventRow stated) {}

    /** For each of the side's rows its states in order of time, of which the first is no delete. */
    static Map<UUID, List<SourceRowState>> histories(
            SourceRowTable table, Side side, Collection<UUID> rows, RowSpillBuffer held) {
        List<Truncation> truncations = new ArrayList<>();
        table.forEach(
                List.of(side.truncates()),
                event -> truncations.add(
                        event.header().truncation(side.importId(), SnapshotWindow.fromBytes(event.body()))));
        Map<UUID, List<SourceRowState>> histories = new LinkedHashMap<>();
        rows.forEach(row -> histories.put(row, new ArrayList<>(2)));
        Map<UUID, EventRow> latest = new HashMap<>();
        for (OrderedEvent<Event> placed :
                OrderedEvent.inOrder(withForebears(table, rows, held), Event::header, truncations)) {
            Event event = placed.event();
            EventRow row = null;
            if (event != null && event.stated() != null) {
                EventRow earlier = latest.get(Objects.requireNonNullElse(event.heirOf(), event.row()));
                EventRow stated = side.columns().resolve(event.stated(), earlier);
                row = earlier == null ? stated : stated.filledFrom(earlier);
                latest.put(event.row(), row);
            }
            List<SourceRowState> history = histories.get(placed.row());
            if (history != null) {
                append(history, new SourceRowState(placed.time(), placed.eventId(), row));
            }
        }
        histories.values().forEach(history -> fillBackwards(history, side.columns()));
        return histories;
    }

    private static Map<UUID, List<Event>> withForebears(
            SourceRowTable table, Collection<UUID> rows, RowSpillBuffer held) {
        Map<UUID, List<Event>> events = new HashMap<>();
        Set<UUID> asked = new HashSet<>(rows);
        for (Collection<UUID> wanted = rows; !wanted.isEmpty(); ) {
            List<UUID> forebears = new ArrayList<>();
            table.forEach(wanted, event -> {
                held.addEvent();
                EventRow stated = event.header().states() && event.body() != null
                        ? held.add(EventRow.fromBytes(event.body()))
                        : null;
                events.computeIfAbsent(event.row(), row -> new ArrayList<>(2))
                        .add(new Event(event.header(), event.row(), event.heirOf(), stated));
                if (event.heirOf() != null && asked.add(event.heirOf())) {
                    forebears.add(event.heirOf());
                }
            });
            wanted = forebears;
        }
        return events;
    }

    private static void append(List<SourceRowState> history, SourceRowState state) {
        if (!history.isEmpty() && history.get(history.size() - 1).time() == state.time()) {
            history.remove(history.size() - 1);
        }
        if (state.row() != null
                || (!history.isEmpty() && history.get(history.size() - 1).row() != null)) {
            history.add(state);
        }
    }

    /** A column's first known value holds from the beginning. */
    private static void fillBackwards(List<SourceRowState> history, SideColumns columns) {
        EventRow later = null;
        for (int i = history.size() - 1; i >= 0; i--) {
            SourceRowState state = history.get(i);
            if (state.row() != null) {
                later = later == null ? state.row() : state.row().filledFrom(later);
                history.set(
                        i, new SourceRowState(state.time(), state.cause(), columns.markUnstated(later, state.row())));
            }
        }
    }
}
