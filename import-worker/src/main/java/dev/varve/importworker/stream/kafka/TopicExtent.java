package dev.varve.importworker.stream.kafka;

import dev.varve.model.error.Refusal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a topic holds at one moment. One that doesn't exist has no partitions.
 *
 * @param id differs once the topic is made anew
 * @param problem why the topic could not be asked
 * @param outage whether that may pass by itself
 */
public record TopicExtent(
        String id, List<Partition> partitions, @Nullable String problem, boolean outage) {
    public static final TopicExtent MISSING = new TopicExtent("", List.of(), null, false);

    /** {@code end} stops before an open transaction. */
    public record Partition(int number, long start, long end) {}

    /** In the order of the partitions. Refuses if the topic could not be asked. */
    public List<Long> ends() {
        if (problem != null) {
            throw new Refusal(problem);
        }
        return partitions.stream()
                .sorted(Comparator.comparingInt(Partition::number))
                .map(Partition::end)
                .toList();
    }

    static TopicExtent unknown(String problem, boolean outage) {
        return new TopicExtent("", List.of(), problem, outage);
    }
}
