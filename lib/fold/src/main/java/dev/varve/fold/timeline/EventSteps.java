package dev.varve.fold.timeline;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.fold.observation.Truncation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;

/** Turns a key's events, and the truncations that concern it, into steps at the times at which they count. */
final class EventSteps {
    private static final Comparator<Observation> LATEST_REVISION_FIRST = Comparator.comparingInt(Observation::importId)
            .thenComparingInt(Observation::partition)
            .thenComparingLong(Observation::offset)
            .thenComparingLong(event -> -event.batch());

    private static final Comparator<Step> BY_PARTITION =
            Comparator.comparingInt(Step::importId).thenComparingInt(Step::partition);

    private final List<Truncation> truncations;

    EventSteps(List<Truncation> truncations) {
        this.truncations = truncations;
    }

    void addTo(List<Step> steps, List<Observation> events) {
        if (events.isEmpty() && truncations.isEmpty()) {
            return;
        }
        List<Observation> standing = latestRevisions(events);
        List<Step> all = new ArrayList<>(standing.size());
        for (Observation event : standing) {
            if (event.kind() != Observation.Kind.KEPT) {
                all.add(Step.of(event, null, Objects.requireNonNull(event.time())));
            }
        }
        for (Truncation truncation : truncations) {
            if (concerns(truncation, standing)) {
                all.add(Step.of(truncation));
            }
        }
        if (all.size() == 1
                && all.get(0).action() == Step.Action.STATE
                && !Origin.followsRow(all.get(0).origin())) {
            steps.add(all.get(0));
            return;
        }
        all.sort(BY_PARTITION);
        runs(all, Step::importId).forEach(ofImport -> steps.addAll(settle(ofImport)));
    }

    /** Drops replays, corrects times and places tombstones. Takes the steps of one import, ordered by partition. */
    private static List<Step> settle(List<Step> steps) {
        Map<Integer, PartitionEvents> partitions = new HashMap<>();
        List<Step> followed = new ArrayList<>();
        for (List<Step> ofPartition : runs(steps, Step::partition)) {
            PartitionEvents partition = new PartitionEvents(ofPartition);
            partitions.put(ofPartition.get(0).partition(), partition);
            followed.addAll(partition.followingRows());
        }
        if (!followed.isEmpty()) {
            BackdatedEvents.apply(followed)
                    .forEach(step -> Objects.requireNonNull(partitions.get(step.partition()))
                            .replace(step));
        }
        List<Step> settled = new ArrayList<>(steps.size());
        partitions.values().forEach(partition -> settled.addAll(partition.settled()));
        return ShardOwnership.withoutForeignDeletes(settled);
    }

    /**
     * Whether the truncation may delete the key. It may not if it stands for a snapshot that has the key, or if only
     * other source tables have ever had the key.
     */
    private static boolean concerns(Truncation truncation, List<Observation> events) {
        SnapshotWindow snapshot = truncation.snapshot();
        boolean inItsTable = false;
        boolean inAnotherTable = false;
        for (Observation event : events) {
            if (event.importId() != truncation.importId()) {
                continue;
            }
            if (!Origin.maybeSameTable(Origin.tableOf(event.origin()), Origin.tableOf(truncation.origin()))) {
                inAnotherTable = true;
            } else if (snapshot != null && snapshot.has(event)) {
                return false;
            } else {
                inItsTable = true;
            }
        }
        return inItsTable || !inAnotherTable;
    }

    /** Of the observations that share an import, a partition and an offset, keeps those of the highest batch. */
    private static List<Observation> latestRevisions(List<Observation> events) {
        events.sort(LATEST_REVISION_FIRST);
        List<Observation> standing = new ArrayList<>(events.size());
        Observation latest = null;
        for (Observation event : events) {
            if (latest == null
                    || latest.importId() != event.importId()
                    || latest.partition() != event.partition()
                    || latest.offset() != event.offset()) {
                latest = event;
            }
            if (event.batch() == latest.batch() && event.kind() != Observation.Kind.ABSENT) {
                standing.add(event);
            }
        }
        return standing;
    }

    /** Splits the steps into runs of neighbours that have the same number. */
    private static List<List<Step>> runs(List<Step> steps, ToIntFunction<Step> number) {
        List<List<Step>> runs = new ArrayList<>(1);
        int start = 0;
        for (int end = 1; end <= steps.size(); end++) {
            if (end == steps.size() || number.applyAsInt(steps.get(end)) != number.applyAsInt(steps.get(start))) {
                runs.add(steps.subList(start, end));
                start = end;
            }
        }
        return runs;
    }
}
