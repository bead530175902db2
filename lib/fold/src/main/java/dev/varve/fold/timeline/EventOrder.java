package dev.varve.fold.timeline;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Truncation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The order that the fold gives one key's events, for those who must follow a source's row in the same way. */
public final class EventOrder {
    private EventOrder() {}

    /** The event or truncate at that offset counts, at that time and place in the source's log. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    public record Moment(int partition, long offset, long time, long loggedAt, byte @Nullable [] position) {
        public int lane() {
            return partition;
        }
    }

    /**
     * Without replays and the tombstones that only repeat a delete. An event that is taken back stands at the instant
     * of the one that takes it back, before it.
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
