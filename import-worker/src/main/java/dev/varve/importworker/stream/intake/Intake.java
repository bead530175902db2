package dev.varve.importworker.stream.intake;

import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.Iterator;
import java.util.Optional;

/**
 * Turns an import's events into writes to staging. It works in steps, each of which becomes one transaction: first
 * {@link #take} for a batch of events, then {@link #settle} until no work is left.
 *
 * <p>Making a step may wait for the expression worker. One instance serves one thread.
 */
public interface Intake {
    /**
     * The step that takes in those events.
     *
     * @throws RuleFailed if one of them breaks a rule whose action is to fail
     * @throws BatchTooLarge if the caller must try again with fewer events
     */
    StreamWrite take(Iterator<DatedEvent> events) throws InterruptedException;

    /**
     * Within a step, deletes the rows that a complete snapshot in that topic lacks, at the header's time and offset.
     */
    void deleteAbsent(String topic, EventHeader header, SnapshotWindow snapshot, StateStore state, StagedOutput output);

    /** The next step of the work that earlier steps have left over. Empty if there is none. */
    Optional<StreamWrite> settle() throws InterruptedException;
}
