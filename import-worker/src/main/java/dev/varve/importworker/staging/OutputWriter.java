package dev.varve.importworker.staging;

import com.google.common.base.Suppliers;
import dev.varve.fold.observation.Observation;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.Comparator;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/**
 * The one writer of observations, rejects and rule errors. It drops whatever an erasure covers, so its callers need not.
 *
 * <p>A batch writes through {@link BatchWriter}, which has one of these.
 */
public final class OutputWriter {
    private final StagedObservationStore observations;
    private final RejectStore rejects;
    private final Supplier<ErasedKeys> erasedKeys;

    OutputWriter(Handle handle, int entity, StagedObservationStore observations, RejectStore rejects) {
        this.observations = observations;
        this.rejects = rejects;
        this.erasedKeys = Suppliers.memoize(() -> ErasedKeyTable.read(handle, entity));
    }

    /**
     * Writes to the connection's temporary tables {@code observation}, {@code standing_truncation}, {@code reject} and
     * {@code rule_error}, which the caller has created like staging's. A correction collects its result there.
     */
    public static OutputWriter toTemporaryTables(Handle connection, int entity) {
        return new OutputWriter(
                connection,
                entity,
                StagedObservationStore.temporary(connection, entity),
                RejectStore.temporary(connection, entity));
    }

    ErasedKeys erasedKeys() {
        return erasedKeys.get();
    }

    /** Returns what was written, with the observations in the order of their keys. */
    public StagedOutput write(long batch, long job, StagedOutput output) {
        StagedOutput kept = output.without(erasedKeys());
        // In the order of the index, so that neighbours share its pages.
        kept.observations().sort(Comparator.comparing(Observation::key));
        observations.copy(batch, kept.observations().iterator());
        observations.addTruncations(batch, kept.truncations());
        rejects.withdraw(kept.withdrawn());
        rejects.addRejects(job, kept.rejects());
        rejects.addRuleErrors(job, kept.ruleErrors());
        return kept;
    }

    void write(long job, FaultyFileRows rows) {
        rejects.add(job, rows, erasedKeys());
    }
}
