package dev.varve.importworker.stream.state;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Truncation;
import dev.varve.fold.timeline.EventOrder;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An event of a source row, with the moment at which the fold would count it.
 *
 * @param event null for a truncate, which is an event of every row
 */
public record OrderedEvent<E extends RowEvent>(
        UUID rowId, @Nullable E event, EventOrder.Moment moment) {
    /** One row's events in the fold's order, without replays and without tombstones that only repeat a delete. */
    public static <E extends RowEvent> List<OrderedEvent<E>> inOrder(
            UUID rowId, Collection<E> events, List<Truncation> truncations) {
        Map<EventId, E> byId = new HashMap<>();
        events.forEach(event -> byId.put(event.eventId(), event));
        int importId = truncations.isEmpty() ? 0 : truncations.get(0).importId();
        List<Observation> observations = byId.values().stream()
                .map(event -> event.header().observation(importId, "", null))
                .toList();
        return EventOrder.of(observations, truncations).stream()
                .map(moment ->
                        new OrderedEvent<E>(rowId, byId.get(new EventId(moment.partition(), moment.offset())), moment))
                .toList();
    }

    public long time() {
        return moment.time();
    }

    public EventId eventId() {
        return new EventId(moment.partition(), moment.offset());
    }
}
