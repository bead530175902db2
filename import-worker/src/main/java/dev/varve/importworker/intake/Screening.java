package dev.varve.importworker.intake;

import com.google.common.collect.Iterators;
import dev.varve.importworker.mapping.Mapper;
import dev.varve.importworker.sql.stream.Memory;
import dev.varve.importworker.sql.stream.Output;
import dev.varve.importworker.sql.stream.Recall;
import dev.varve.importworker.sql.stream.StateWarnings;
import dev.varve.importworker.sql.stream.StreamCorrection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks through one batch of events on their way to the intake, for their tables and their snapshots. Plain JSON has
 * neither, and a capture writes each table to a topic of its own and deletes vanished keys itself.
 */
public final class Screening {
    private final Feed feed;
    private final @Nullable TableFilter tables;
    private final SnapshotReads snapshots;

    public Screening(Feed feed, Recall recall) {
        this.feed = feed;
        this.tables = feed.readsOthersConnector() ? new TableFilter(feed, recall) : null;
        this.snapshots = new SnapshotReads(feed);
    }

    /**
     * The events of the import's tables that are dated from {@code since} on. Reading them may throw a
     * {@link ModelMismatch}.
     */
    public Iterator<Arrival> admit(Iterator<Arrival> arrivals, long since) {
        TableFilter filter = tables;
        if (filter == null) {
            return Iterators.filter(arrivals, arrival -> arrival.mark().time() >= since);
        }
        return Iterators.concat(Iterators.transform(Iterators.partition(arrivals, Mapper.ROWS_IN_CACHE), some -> {
            List<Arrival> admitted = new ArrayList<>(some.size());
            filter.filter(
                    some,
                    (arrival, table) -> {
                        boolean inRange = arrival.mark().time() >= since;
                        snapshots.note(arrival, table, inRange);
                        if (inRange) {
                            admitted.add(arrival);
                        }
                    },
                    (arrival, table) ->
                            snapshots.noteSkipped(arrival, table, arrival.mark().time() >= since));
            return admitted.iterator();
        }));
    }

    /** The topics in which the admitted events have the last read of a snapshot. */
    public Set<String> snapshotEnds() {
        return snapshots.endedTopics();
    }

    /** For a stream's batch. {@code topicEnds} has, by partition, where the topics of {@link #snapshotEnds} end now. */
    public Output write(Memory memory, Output output, Map<String, List<Long>> topicEnds) {
        if (tables != null) {
            tables.countSkipped(memory);
        }
        return writeAgain(memory, output, topicEnds);
    }

    /** For events that a stream has counted before. */
    public Output writeAgain(Memory memory, Output output, Map<String, List<Long>> topicEnds) {
        if (tables != null) {
            output.stateWarnings().addAll(new StateWarnings(memory).ofTables(tables.warnings(false)));
            snapshots.write(memory, topicEnds, output.stateWarnings());
        }
        return output;
    }

    /** To be called when a correction has taken all of the import's events. */
    public void allReadAgain(StreamCorrection correction) {
        TableFilter filter = tables;
        if (filter != null) {
            correction.step(feed.definition(), memory -> {
                new StateWarnings(memory).ofTables(filter.warnings(true));
                return new Output();
            });
            correction.settleTables(feed.id(), filter::leavesOut);
        }
    }
}
