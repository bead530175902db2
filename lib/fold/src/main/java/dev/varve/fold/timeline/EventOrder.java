package dev.varve.fold.timeline;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Truncation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the order in which the fold takes one key's events. Joins use it to follow a source row in the same order. */
public final class EventOrder {
    private EventOrder() {}

    /** An event or truncate that counts: where it lies in its topic, when it counts, and where it lies in the log. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    public record Moment(int partition, long offset, long time, long loggedAt, byte @Nullable [] position) {}

    /**
     * The events in order, without replays and without tombstones that only repeat a delete. An event that a later one
     * takes back (see {@link BackdatedEvents}) stands just before that one.
     */
    public static List<Moment> of(List<Observation> events, List<Truncation> truncations) {
        List<Step> steps = new ArrayList<>();
        new EventSteps(events.isEmpty() ? List.of() : truncations).addTo(steps, new ArrayList<>(events));
        steps.sort(Step.ORDER);
        return steps.stream()
                .map(step -> new Moment(step.partition(), step.offset(), step.time(), step.loggedAt(), step.position()))
                .toList();
    }
}
