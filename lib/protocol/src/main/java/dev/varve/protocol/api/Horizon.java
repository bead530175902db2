package dev.varve.protocol.api;

import dev.varve.protocol.message.Query;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a wait waits for. Each part is fixed once, when the one before it is reached, so a wait ends even while
 * events keep coming. The client carries it, so that any replica can go on with the wait.
 *
 * @param lastJob the newest job at the call
 * @param marks the positions of the captured databases
 * @param ends of the topics
 * @param batches for each stream's job, the last batch that it had staged on reaching the ends
 * @param problems found on the way: what can't be loaded until a user acts
 */
public record Horizon(
        long lastJob,
        Map<String, String> marks,
        @Nullable List<Query.End> ends,
        @Nullable Map<Long, Long> batches,
        List<String> problems) {
    public Horizon {
        marks = Map.copyOf(marks);
        problems = List.copyOf(problems);
    }
}
