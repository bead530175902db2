package dev.varve.fold.timeline;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Truncation;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.value.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Which keys a {@link ExportChain chain's} next export can change, besides those whose rows differ from the head's. It
 * is a short cut: the load folds only these keys, where it would otherwise fold every key of the entity every day. {@code
 * ExportReachTest} holds it to the fold, so run that after a change of {@link FileSteps} or {@link KeyHolders}.
 *
 * <p>Say Monday's and Tuesday's exports both put key 7 in Oslo. Tuesday's changes nothing, unless something came
 * between: after an event that moved key 7 to Rome on Monday night, Tuesday's export moves it back.
 *
 * @param mayAddUnchangedKeys whether a key can be new although the head has the same row, because the head was undone
 *     or only updated keys. The export must then list all its keys, since new keys are numbered in the listed order.
 * @param headTime see {@link #isRecent}
 * @param jobsSinceHead the jobs that take effect after the head, of any import
 */
public record ExportReach(Keys keys, boolean mayAddUnchangedKeys, long headTime, List<FileJob> jobsSinceHead) {
    public enum Keys {
        /** No others. */
        DIFFERING,
        /** Also each key that has a {@link #isRecent recent} observation. */
        RECENTLY_OBSERVED,
        ALL
    }

    /**
     * The reach of {@code export}, which follows {@code head} in its chain.
     *
     * @param jobs the entity's file jobs before the export
     */
    public static ExportReach of(
            FileJob export, FileJob head, Entity entity, List<FileJob> jobs, List<Truncation> truncations) {
        List<FileJob> sinceHead =
                jobs.stream().filter(job -> !job.undone() && isAfter(job, head)).toList();
        boolean repeatsHead = !head.undone()
                && head.mode() == export.mode()
                && head.clear() == export.clear()
                && isAfter(export, head);
        // Each of these can change a key without storing a row for it.
        boolean sweptSinceHead = sinceHead.stream().anyMatch(job -> job.chained() || job.clear())
                || anyBetween(entity.removedImports(), head, export)
                || truncations.stream().anyMatch(truncation -> truncation.time() >= head.time());
        boolean onlyExportsSoFar = jobs.stream().filter(FileJob::chained).count() >= export.batch() - 1;
        return new ExportReach(
                !repeatsHead || sweptSinceHead ? Keys.ALL : onlyExportsSoFar ? Keys.DIFFERING : Keys.RECENTLY_OBSERVED,
                head.undone() || (head.mode() == Import.Mode.UPDATE && export.mode() != Import.Mode.UPDATE),
                head.time(),
                sinceHead);
    }

    /** Whether the observation is dated at or after the head, or belongs to a job that is. Staging asks this in SQL. */
    public boolean isRecent(Observation observation) {
        Long time = observation.time();
        return (time != null && time >= headTime)
                || jobsSinceHead.stream().anyMatch(job -> job.batch() == observation.batch());
    }

    private static boolean isAfter(FileJob job, FileJob other) {
        return job.time() > other.time() || (job.time() == other.time() && job.job() > other.job());
    }

    private static boolean anyBetween(Map<Integer, Instant> removals, FileJob head, FileJob export) {
        return removals.values().stream()
                .map(Times::micros)
                .anyMatch(removal -> head.time() < removal && removal <= export.time());
    }
}
