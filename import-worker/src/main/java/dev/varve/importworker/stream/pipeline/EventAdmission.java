package dev.varve.importworker.stream.pipeline;

import com.google.common.collect.Iterators;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.snapshot.SnapshotReads;
import dev.varve.importworker.stream.sourcetable.TableFilter;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks through one batch of events on their way to the intake: it drops those of tables that the import leaves out,
 * and notes snapshots. Only the topics of an external Debezium connector need that. Plain JSON has no tables or
 * snapshots, and a capture writes each table to a topic of its own and deletes vanished keys itself.
 */
public final class EventAdmission {

    private final @Nullable TableFilter tables;
    private final SnapshotReads snapshots;

    public EventAdmission(StreamImport streamImport, StateAccess stateAccess) {

        this.tables = streamImport.readsExternalConnector() ? new TableFilter(streamImport, stateAccess) : null;
        this.snapshots = new SnapshotReads(streamImport);
    }

    /**
     * The events of the import's tables that are dated from {@code since} on. The iterator may throw a {@link
     * ModelMismatch}.
     */
    public Iterator<DatedEvent> admit(Iterator<DatedEvent> events, long since) {
        TableFilter filter = tables;
        if (filter == null) {
            return Iterators.filter(events, event -> event.time() >= since);
        }
        return Iterators.concat(Iterators.transform(Iterators.partition(events, Mapper.ROWS_IN_CACHE), some -> {
            List<DatedEvent> admitted = new ArrayList<>(some.size());
            filter.filter(
                    some,
                    (event, table) -> {
                        boolean inRange = event.time() >= since;
                        snapshots.note(event, table, inRange);
                        if (inRange) {
                            admitted.add(event);
                        }
                    },
                    (event, table) -> snapshots.noteSkipped(event, table, event.time() >= since));
            return admitted.iterator();
        }));
    }

    /** The topics in which the admitted events have the last read of a snapshot. */
    public Set<String> snapshotEnds() {
        return snapshots.endedTopics();
    }

    /**
     * Stores what was noted of a stream's batch, and adds the warnings to its output.
     *
     * @param topicEnds where the partitions of the {@link #snapshotEnds} end now
     */
    public StagedOutput write(StateStore state, StagedOutput output, Map<String, List<Long>> topicEnds) {
        if (tables != null) {
            tables.countSkipped(state);
        }
        return writeAgain(state, output, topicEnds);
    }

    /** As {@link #write}, for events that are read again, whose skipped ones are counted already. */
    public StagedOutput writeAgain(StateStore state, StagedOutput output, Map<String, List<Long>> topicEnds) {
        if (tables != null) {
            output.stateWarnings().addAll(tables.renewWarnings(state, false));
            snapshots.write(state, topicEnds, output.stateWarnings());
        }
        return output;
    }
}
