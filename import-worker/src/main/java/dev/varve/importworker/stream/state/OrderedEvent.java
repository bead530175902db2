package dev.varve.importworker.stream.state;

import dev.varve.fold.observation.Truncation;
import dev.varve.fold.timeline.EventOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An event of a source row that counts, at the time at which it counts, by the rules of the fold.
 *
 * @param event null for a truncate
 */
public record OrderedEvent<T>(UUID row, @Nullable T event, EventOrder.Moment moment) {
    /** The events of all those rows in one order, so that a row's heir comes after what it inherits. */
    public static <T> List<OrderedEvent<T>> inOrder(
            Map<UUID, ? extends Collection<T>> rows, Function<T, EventHeader> mark, List<Truncation> truncations) {
        List<OrderedEvent<T>> placed = new ArrayList<>();
        rows.forEach((row, events) -> placed.addAll(inOrder(row, events, mark, truncations)));
        placed.sort(Comparator.<OrderedEvent<T>>comparingLong(OrderedEvent::time)
                .thenComparingLong(each -> each.moment().loggedAt())
                .thenComparing((one, other) -> Arrays.compareUnsigned(
                        one.moment().position(), other.moment().position())));
        return placed;
    }

    public static <T> List<OrderedEvent<T>> inOrder(
            UUID row, Collection<T> events, Function<T, EventHeader> mark, List<Truncation> truncations) {
        Map<EventId, T> bySlot = new HashMap<>();
        events.forEach(event -> bySlot.put(mark.apply(event).eventId(), event));
        int importId = truncations.isEmpty() ? 0 : truncations.get(0).importId();
        return EventOrder.of(
                        bySlot.values().stream()
                                .map(event -> mark.apply(event).of(importId, "", null))
                                .toList(),
                        truncations)
                .stream()
                .map(moment ->
                        new OrderedEvent<T>(row, bySlot.get(new EventId(moment.lane(), moment.offset())), moment))
                .toList();
    }

    public long time() {
        return moment.time();
    }

    public EventId eventId() {
        return new EventId(moment.lane(), moment.offset());
    }
}
