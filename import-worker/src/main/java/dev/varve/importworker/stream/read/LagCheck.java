package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.state.SourcePartition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far an import has read, held against what its topics hold now. */
final class LagCheck {
    private final StreamImport streamImport;
    private final StreamProgress progress;
    private final List<SourcePartition> readable = new ArrayList<>();
    private final List<SourcePartition> unopened = new ArrayList<>();
    private final List<LostEvents> losses = new ArrayList<>();
    private final List<String> missing = new ArrayList<>();
    private @Nullable String problem;
    private boolean outage;

    LagCheck(StreamImport streamImport, StreamProgress progress, Map<String, TopicExtent> extents) {
        this.streamImport = streamImport;
        this.progress = progress;
        streamImport.topics().stream()
                .distinct()
                .forEach(topic -> survey(topic, Objects.requireNonNull(extents.get(topic))));
    }

    StreamImport streamImport() {
        return streamImport;
    }

    StreamProgress progress() {
        return progress;
    }

    /** The lanes that can be read on, each with its present end. */
    List<SourcePartition> readable() {
        return readable;
    }

    /** Partitions that have no lane yet. */
    List<SourcePartition> unopened() {
        return unopened;
    }

    List<LostEvents> losses() {
        return losses;
    }

    /** The topics that don't exist, as far as is known. */
    List<String> missing() {
        return missing;
    }

    /** Why a topic could not be asked. */
    @Nullable
    String problem() {
        return problem;
    }

    /** Whether the problem may pass by itself. */
    boolean outage() {
        return outage;
    }

    /** Whether nothing is to be done until one of its topics changes. */
    boolean idle() {
        return problem == null
                && losses.isEmpty()
                && !progress.unsettled()
                && readable.stream().allMatch(lane -> lane.next() == lane.end());
    }

    /** Whether the import still runs, and has lost events. */
    boolean stops() {
        return !losses.isEmpty() && !progress.halted();
    }

    /** What the first loss is, and the way on. */
    String stopMessage() {
        return losses.get(0).what() + " To go on with what the topic holds now, run `varve resume "
                + streamImport.entity().slug()
                + " --skip-lost`; a new snapshot of the source then makes up for lost changes.";
    }

    private void survey(String topic, TopicExtent extent) {
        List<SourcePartition> lanes = progress.lanes().stream()
                .filter(lane -> lane.topic().equals(topic))
                .toList();
        boolean awaited = progress.missing().contains(topic);
        if (extent.problem() != null) {
            problem = extent.problem();
            outage = extent.outage();
        }
        if (extent.partitions().isEmpty()) {
            if (extent.problem() == null || awaited) {
                missing.add(topic);
            }
            if (extent.problem() == null && lanes.stream().anyMatch(lane -> lane.next() < lane.end())) {
                String what = "The topic " + topic + " was deleted before all of its events were read.";
                lanes.forEach(lane -> losses.add(new LostEvents(lane, what, null)));
            }
            return;
        }
        if (lanes.stream().anyMatch(lane -> !lane.topicId().equals(extent.id()))) {
            String what = "The topic " + topic + " was made anew, so events that were not read yet may be lost.";
            for (SourcePartition lane : lanes) {
                Optional<SourcePartition> onward = extent.partitions().stream()
                        .filter(partition -> partition.number() == lane.partition())
                        .map(partition -> newLane(topic, extent.id(), partition))
                        .findFirst();
                losses.add(new LostEvents(lane, what, onward.orElse(null)));
            }
            return;
        }
        for (TopicExtent.Partition partition : extent.partitions()) {
            Optional<SourcePartition> lane = lanes.stream()
                    .filter(known -> known.partition() == partition.number())
                    .findFirst();
            if (lane.isPresent()) {
                survey(lane.get(), partition);
            } else {
                // What appears after the import began must be read from offset 0, or the gap is a loss.
                SourcePartition opened = newLane(topic, extent.id(), partition);
                unopened.add(awaited || !lanes.isEmpty() ? opened.at(0) : opened);
            }
        }
    }

    private static SourcePartition newLane(String topic, String topicId, TopicExtent.Partition partition) {
        return new SourcePartition(0, topic, topicId, partition.number(), partition.start(), partition.end(), false);
    }

    private void survey(SourcePartition lane, TopicExtent.Partition partition) {
        String place = "partition " + lane.partition() + " of the topic " + lane.topic();
        if (lane.diverged()) {
            losses.add(new LostEvents(
                    lane,
                    "The cluster has lost events: a new leader of " + place + " has others at offsets that were read.",
                    newLane(lane.topic(), lane.topicId(), partition)));
        } else if (lane.next() < partition.start()) {
            losses.add(new LostEvents(
                    lane,
                    "Offsets %d to %d in %s were deleted before they were read."
                            .formatted(lane.next(), partition.start() - 1, place),
                    lane.at(partition.start()).endingAt(partition.end())));
        } else if (lane.next() > partition.end()) {
            losses.add(new LostEvents(
                    lane,
                    "The cluster has lost events: %s was read up to offset %d, and now ends at %d."
                            .formatted(place, lane.next(), partition.end()),
                    newLane(lane.topic(), lane.topicId(), partition)));
        } else {
            readable.add(lane.endingAt(partition.end()));
        }
    }
}
