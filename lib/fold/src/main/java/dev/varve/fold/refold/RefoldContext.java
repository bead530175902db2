package dev.varve.fold.refold;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.schema.TableSchema;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.fold.version.TableRow;
import dev.varve.fold.version.Version;
import dev.varve.model.Settings;
import dev.varve.model.value.Times;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What it takes to refold an entity's keys through one connection. It serves one thread. */
record RefoldContext(
        RowLayout layout,
        Settings settings,
        RefoldLimits limits,
        StoredRows table,
        ObservationSource staging,
        Timeline timeline,
        Fold fold,
        Relatives relatives,
        LoadFindings findings,
        Supplier<ChangeBatch> writer) {

    Difference newDifference() {
        return new Difference(new TableSchema(layout.entity(), settings).storesEnd(), findings, writer.get());
    }

    /** Throws {@link MemoryBudget.Exceeded} if they are too many bytes to fold together. */
    Map<String, List<Observation>> observationsIfTheyFit(Collection<String> keys, long after) {
        return staging.observations(keys, after, MemoryBudget.forPart(limits.observationBytes()));
    }

    /** The start of the first of some last versions of a key. Only stored rows from there on need comparing. */
    static long start(List<Version> versions) {
        return versions.isEmpty() ? Times.BEGIN : versions.get(0).from();
    }

    /**
     * Whether a key's stored rows before {@code start} are still right after a fold from its checkpoint. They are if a
     * stored row starts there and the SCD0 and SCD1 values, which all versions share, have not changed.
     */
    boolean earlierRowsStand(long start, @Nullable TableRow firstStored, @Nullable String[] foldedValues) {
        return firstStored != null
                && firstStored.from() == start
                && fold.sameCommonValues(firstStored.values(), foldedValues);
    }
}
