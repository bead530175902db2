package dev.varve.importworker.stream.state;

import dev.varve.fold.observation.Truncation;
import dev.varve.fold.timeline.EventOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events of some source rows in the source's order, and the rule for a column that an event leaves out: it has the
 * value that the row last stated. A row whose primary key changes takes its values along, and a delete clears none.
 *
 * <pre>
 * id 1: {city: Oslo, notes: long}
 * id 1: {city: Rome}                  is  {city: Rome, notes: long}
 * id 2, formerly 1: {city: Bern}      is  {city: Bern, notes: long}
 * </pre>
 *
 * <p>Expressions with several inputs and joins need this rule, because they compute from a whole source row before
 * anything is staged. A property that just holds a column does not: it is staged as unstated, and the fold fills it.
 */
public final class RowHistories<E extends RowEvent> {
    private static final Comparator<EventOrder.Moment> ORDER = Comparator.comparingLong(EventOrder.Moment::time)
            .thenComparingLong(EventOrder.Moment::loggedAt)
            .thenComparing(EventOrder.Moment::position, Arrays::compareUnsigned);

    private final Map<UUID, List<E>> byRow = new HashMap<>();
    private final List<OrderedEvent<E>> inOrder = new ArrayList<>();

    /**
     * Reads the events of those rows, and of all rows that they were under former primary keys.
     *
     * @param reader hands on all events of the rows that it is given
     */
    public RowHistories(
            Collection<UUID> rowIds, List<Truncation> truncations, BiConsumer<Collection<UUID>, Consumer<E>> reader) {
        Set<UUID> asked = new HashSet<>(rowIds);
        for (Collection<UUID> next = rowIds; !next.isEmpty(); ) {
            List<UUID> formerRows = new ArrayList<>();
            reader.accept(next, event -> {
                byRow.computeIfAbsent(event.rowId(), unused -> new ArrayList<>(2))
                        .add(event);
                if (event.formerRowId() != null && asked.add(event.formerRowId())) {
                    formerRows.add(event.formerRowId());
                }
            });
            next = formerRows;
        }
        byRow.forEach((rowId, events) -> inOrder.addAll(OrderedEvent.inOrder(rowId, events, truncations)));
        inOrder.sort(Comparator.comparing(OrderedEvent::moment, ORDER));
    }

    /** Says what a row holds after an event, given what it held before. */
    public interface Step<E extends RowEvent, V> {
        /** {@code earlier} is null if the row has stated nothing yet. Return null if the event states nothing. */
        @Nullable
        V after(OrderedEvent<E> event, @Nullable V earlier);
    }

    /** Calls the step once for each of {@link #inOrder}, with the values that the event's row had before it. */
    public <V> void carryValues(Step<E, V> step) {
        Map<UUID, V> latest = new HashMap<>();
        for (OrderedEvent<E> ordered : inOrder) {
            UUID formerRowId = ordered.event() == null ? null : ordered.event().formerRowId();
            V values = step.after(ordered, latest.get(Objects.requireNonNullElse(formerRowId, ordered.rowId())));
            if (values != null) {
                latest.put(ordered.rowId(), values);
            }
        }
    }

    /** The events that count, of all rows in one order. */
    public List<OrderedEvent<E>> inOrder() {
        return inOrder;
    }

    /** All events that were read, including replays. */
    public Stream<E> all() {
        return byRow.values().stream().flatMap(List::stream);
    }
}
