package dev.varve.core.fold;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The steps that topics give a key. */
final class EventSteps {
    private static final Comparator<Observation> LATEST_REVISION_FIRST = Comparator.comparingInt(Observation::lane)
            .thenComparingLong(Observation::offset)
            .thenComparingLong(event -> -event.batch());

    private final List<Step> truncations;

    EventSteps(List<Truncation> truncations) {
        this.truncations = truncations.stream().map(Step::of).toList();
    }

    void addTo(List<Step> steps, List<Observation> events) {
        if (events.isEmpty() && truncations.isEmpty()) {
            return;
        }
        List<Step> all = latestRevisions(events);
        all.addAll(truncations);
        all.sort(Comparator.comparingInt(Step::importId).thenComparingInt(Step::lane));
        int start = 0;
        for (int end = 1; end <= all.size(); end++) {
            if (end == all.size()
                    || all.get(end).importId() != all.get(start).importId()
                    || all.get(end).lane() != all.get(start).lane()) {
                steps.addAll(Lane.settle(new ArrayList<>(all.subList(start, end))));
                start = end;
            }
        }
    }

    private static List<Step> latestRevisions(List<Observation> events) {
        events.sort(Comparator.comparingInt(Observation::importId).thenComparing(LATEST_REVISION_FIRST));
        List<Step> steps = new ArrayList<>(events.size());
        Observation latest = null;
        for (Observation event : events) {
            if (latest == null
                    || latest.importId() != event.importId()
                    || latest.lane() != event.lane()
                    || latest.offset() != event.offset()) {
                latest = event;
            }
            if (event.batch() == latest.batch() && event.kind() != Observation.Kind.ABSENT) {
                steps.add(Step.of(event, null, Objects.requireNonNull(event.time())));
            }
        }
        return steps;
    }
}
