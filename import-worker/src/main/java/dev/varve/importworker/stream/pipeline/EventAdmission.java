package dev.varve.importworker.stream.pipeline;

import com.google.common.collect.Iterators;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.snapshot.SnapshotReads;
import dev.varve.importworker.stream.sourcetable.TableFilter;
import dev.varve.importworker.stream.sourcetable.TopicTableStore;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.StagedOutput;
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
public final class EventAdmission {
    private final StreamImport streamImport;
    private final @Nullable TableFilter tables;
    private final SnapshotReads snapshots;

    public EventAdmission(StreamImport streamImport, StateAccess recall) {
        this.streamImport = streamImport;
        this.tables = streamImport.readsOthersConnector() ? new TableFilter(streamImport, recall) : null;
        this.snapshots = new SnapshotReads(streamImport);
    }

    /**
     * The events of the import's tables that are dated from {@code since} on. Reading them may throw a
     * {@link ModelMismatch}.
     */
    public Iterator<DatedEvent> admit(Iterator<DatedEvent> arrivals, long since) {
        TableFilter filter = tables;
        if (filter == null) {
            return Iterators.filter(arrivals, arrival -> arrival.header().time() >= since);
        }
        return Iterators.concat(Iterators.transform(Iterators.partition(arrivals, Mapper.ROWS_IN_CACHE), some -> {
            List<DatedEvent> admitted = new ArrayList<>(some.size());
            filter.filter(
                    some,
                    (arrival, table) -> {
                        boolean inRange = arrival.header().time() >= since;
                        snapshots.note(arrival, table, inRange);
                        if (inRange) {
                            admitted.add(arrival);
                        }
                    },
                    (arrival, table) -> snapshots.noteSkipped(
                            arrival, table, arrival.header().time() >= since));
            return admitted.iterator();
        }));
    }

    /** The topics in which the admitted events have the last read of a snapshot. */
    public Set<String> snapshotEnds() {
        return snapshots.endedTopics();
    }

    /** For a stream's batch. {@code topicEnds} has, by partition, where the topics of {@link #snapshotEnds} end now. */
    public StagedOutput write(StateStore memory, StagedOutput output, Map<String, List<Long>> topicEnds) {
        if (tables != null) {
            tables.countSkipped(memory);
        }
        return writeAgain(memory, output, topicEnds);
    }

    /** For events that a stream has counted before. */
    public StagedOutput writeAgain(StateStore memory, StagedOutput output, Map<String, List<Long>> topicEnds) {
        if (tables != null) {
            output.stateWarnings().addAll(new StateWarningTable(memory).ofTables(tables.warnings(false)));
            snapshots.write(memory, topicEnds, output.stateWarnings());
        }
        return output;
    }

    /** For a correction that has read all events again: renews the warnings of tables in its copy of the state. */
    public void warnOfAllTables(StateStore copy) {
        if (tables != null) {
            new StateWarningTable(copy).ofTables(tables.warnings(true));
        }
    }

    /** When that correction commits: which tables count as read or skipped now follows today's model. */
    public void settleTables(StateStore stored) {
        if (tables != null) {
            new TopicTableStore(stored).settle(tables::leavesOut);
        }
    }
}
