package dev.varve.importworker.stream.kafka;

import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.model.error.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The offsets that a topic holds at one moment. A topic that doesn't exist, or could not be asked, has no partitions.
 *
 * @param id Kafka's id of the topic, which changes if the topic is deleted and created again
 * @param problem why the topic could not be asked
 * @param outage whether that problem may pass by itself
 */
public record TopicExtent(
        String id, List<Partition> partitions, @Nullable String problem, boolean outage) {
    public static final TopicExtent MISSING = new TopicExtent("", List.of(), null, false);

    /** A partition holds the offsets from {@code start} to before {@code end}, which stops at an open transaction. */
    public record Partition(int number, long start, long end) {}

    public static TopicExtent unknown(String problem, boolean outage) {
        return new TopicExtent("", List.of(), problem, outage);
    }

    /** This extent, or a {@link Refusal} if the topic could not be asked. */
    public TopicExtent orRefuse() {
        if (problem != null) {
            throw new Refusal(problem);
        }
        return this;
    }

    public Optional<Partition> partition(int number) {
        return partitions.stream().filter(held -> held.number() == number).findFirst();
    }

    /** The range of offsets that were read from the partition and are still there. None if the topic was made anew. */
    public Optional<SourcePartition> stillHeld(SourcePartition read) {
        return partition(read.partition())
                .filter(held -> id.equals(read.topicId()))
                .map(held -> read.at(held.start()).endingAt(Math.min(read.next(), held.end())));
    }

    /** The partitions' ends, in the order of their numbers. */
    public List<Long> ends() {
        return partitions.stream()
                .sorted(Comparator.comparingInt(Partition::number))
                .map(Partition::end)
                .toList();
    }
}
