package dev.varve.importworker.stream.pipeline;

import com.google.common.collect.Iterators;
import dev.varve.importworker.stream.drift.SchemaCheck;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.intake.StreamWrite;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A stream's batch of new records that has passed through its pipeline. What remains is to {@link #write} it in a
 * transaction.
 */
public final class TakenBatch {
    private final EventPipeline pipeline;
    private final SchemaCheck schemas;
    private final EventAdmission admission;
    private final StreamWrite step;
    private long eventsRead;

    /**
     * Decodes, admits and checks the records, and has the intake take them.
     *
     * @throws ModelMismatch at an event that doesn't fit the model; see {@link Intake#take} for other exceptions
     */
    public TakenBatch(
            EventPipeline pipeline,
            List<ReceivedRecord> records,
            SchemaCheck schemas,
            StateAccess stateAccess,
            Runnable unanswered)
            throws InterruptedException {
        this.pipeline = pipeline;
        this.schemas = schemas;
        this.admission = new EventAdmission(pipeline.streamImport(), stateAccess);
        Iterator<DatedEvent> admitted =
                admission.admit(pipeline.reader().of(records).iterator(), Long.MIN_VALUE);
        Iterator<DatedEvent> checked = Iterators.transform(admitted, event -> {
            schemas.check(event);
            eventsRead++;
            return event;
        });
        this.step = pipeline.intake().take(checked, stateAccess, unanswered);
    }

    /** Without the records that are no rows, and those of tables that the import leaves out. */
    public long eventsRead() {
        return eventsRead;
    }

    /** The topics in which the batch has the last read of a snapshot. */
    public Set<String> snapshotEnds() {
        return admission.snapshotEnds();
    }

    /**
     * Changes the import's state, and returns what is to be staged.
     *
     * @param topicEnds where the partitions of the {@link #snapshotEnds} end now
     * @param nextOffsets where the batch's partitions go on after it
     */
    public StagedOutput write(
            StateStore state, Map<String, List<Long>> topicEnds, Map<SourcePartition, Long> nextOffsets) {
        schemas.storeLearnt(state);
        StagedOutput output = admission.write(state, step.write().apply(state), topicEnds);
        return pipeline.snapshots().addTo(output, state, nextOffsets);
    }
}
