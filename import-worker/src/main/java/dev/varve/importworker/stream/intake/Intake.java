package dev.varve.importworker.stream.intake;

import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.Iterator;
import java.util.Optional;

/**
 * Makes an import's events into steps for staging. Making a step may wait for the expression worker, and runs
 * {@code unanswered} again and again while that is down. One instance serves one thread.
 */
public interface Intake {
    /**
     * The step that takes in those events.
     *
     * @throws RuleFailed if one of them breaks a rule whose action is to fail
     */
    StreamWrite take(Iterator<DatedEvent> arrivals, StateAccess recall, Runnable unanswered)
            throws InterruptedException;

    /** Within a step, deletes the rows that a complete snapshot in that topic lacks, at the time and place of the mark. */
    void deleteAbsent(String topic, EventHeader mark, SnapshotWindow snapshot, StateStore memory, StagedOutput output);

    /** The next step of the work that earlier ones have left. */
    Optional<StreamWrite> settle(StateAccess recall, Runnable unanswered) throws InterruptedException;
}
