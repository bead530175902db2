package dev.varve.fold.timeline;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.model.Entity;
import dev.varve.model.value.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a key's file rows into steps. A job can also say something about a key for which it stored no row: a {@code
 * clear} file that lacks the key deletes it, and a {@linkplain FileJob#chained chained} export that has no row for it
 * says again what the export before it said.
 */
final class FileSteps {
    private final Map<Long, FileJob> jobs = new HashMap<>();

    /** The {@code clear} and chained jobs, ordered by import and then by batch. */
    private final List<FileJob> sweeping;

    /**
     * The period in which each {@code clear} file lists its keys, by batch. Empty unless several imports have files.
     */
    private final Map<Long, ExportListing> listings = new HashMap<>();

    private final List<Step> removals = new ArrayList<>();

    FileSteps(Entity entity, List<FileJob> jobs) {
        jobs.forEach(job -> this.jobs.put(job.batch(), job));
        sweeping = jobs.stream()
                .filter(job -> job.chained() || job.clear())
                .sorted(Comparator.comparingInt(FileJob::importId).thenComparingLong(FileJob::batch))
                .toList();
        Map<Integer, List<FileJob>> exports = jobs.stream()
                .filter(job -> job.clear() && !job.undone())
                .sorted(Comparator.comparingLong(FileJob::time).thenComparingLong(FileJob::job))
                .collect(Collectors.groupingBy(FileJob::importId));
        // Not only another import's clear file yields to a listing: so does any of its files with a filtered row.
        if (jobs.stream().mapToInt(FileJob::importId).distinct().count() > 1) {
            exports.forEach((importId, inOrder) -> addListings(entity, importId, inOrder));
        }
    }

    private void addListings(Entity entity, int importId, List<FileJob> exports) {
        long end = Long.MAX_VALUE;
        Instant removed = entity.removedImports().get(importId);
        if (removed != null) {
            end = Times.micros(removed);
            removals.add(Step.removal(importId, end));
        } else if (entity.importById(importId).isEmpty()) {
            // The first release removed the import, and didn't record when.
            return;
        }
        for (int i = 0; i < exports.size(); i++) {
            FileJob export = exports.get(i);
            long until = i + 1 < exports.size() ? Math.min(exports.get(i + 1).time(), end) : end;
            listings.put(export.batch(), new ExportListing(importId, export.time(), until));
        }
    }

    /** The latest time at which a job or an import's removal may bear on a key. */
    long latestTime() {
        return Stream.concat(
                        jobs.values().stream().map(FileJob::time),
                        removals.stream().map(Step::time))
                .reduce(Long.MIN_VALUE, Math::max);
    }

    boolean staged(Observation observation) {
        return jobs.containsKey(observation.batch());
    }

    /** Adds the steps of one key's rows, and returns the periods in which full exports list that key. */
    List<ExportListing> addTo(List<Step> steps, List<Observation> rows) {
        for (Observation row : rows) {
            FileJob job = jobOf(row);
            if (!job.chained() && !job.undone() && row.kind() != Kind.KEPT && !isOutdated(row, rows)) {
                steps.add(Step.of(row, job, Objects.requireNonNullElse(row.time(), job.time())));
            }
        }
        if (rows.isEmpty()) {
            return List.of();
        }
        steps.addAll(removals);
        return addSweeps(steps, rows);
    }

    /**
     * A filtered row that its {@code time} column doesn't date counts at its job's time. That is only a guess, which
     * yields to a later file that dates the key's row before then.
     */
    private boolean isOutdated(Observation row, List<Observation> rows) {
        if (row.kind() != Kind.FILTERED || row.time() != null) {
            return false;
        }
        long guess = jobOf(row).time();
        for (Observation other : rows) {
            Long time = other.time();
            if (time != null && time <= guess && other.kind() == Kind.STATED && other.importId() == row.importId()) {
                FileJob job = jobOf(other);
                if (!job.undone() && job.time() > guess) {
                    return true;
                }
            }
        }
        return false;
    }

    private List<ExportListing> addSweeps(List<Step> steps, List<Observation> rows) {
        List<ExportListing> ofKey = new ArrayList<>();
        rows.sort(Comparator.comparingInt(Observation::importId).thenComparingLong(Observation::batch));
        int next = 0;
        Observation inChain = null;
        for (FileJob job : sweeping) {
            while (next < rows.size() && before(rows.get(next), job)) {
                next++;
            }
            int first = next;
            while (next < rows.size() && rows.get(next).batch() == job.batch()) {
                next++;
            }
            Observation own = deciding(rows, first, next, job);
            if (job.chained() && (own != null || (inChain != null && inChain.importId() != job.importId()))) {
                inChain = own;
            }
            Observation row = job.chained() ? inChain : own;
            Step step = job.undone() ? null : sweep(job, row);
            if (step != null) {
                steps.add(step);
            }
            ExportListing listing = listings.isEmpty() ? null : listings.get(job.batch());
            if (listing != null && row != null && row.kind() != Kind.ABSENT && row.kind() != Kind.FILTERED) {
                ofKey.add(listing);
            }
        }
        return ofKey;
    }

    /**
     * Among a job's rows of one key, which lie between those indexes, the one that tells whether its file has the key: the
     * latest up to the job's time if that is filtered, and else the earliest of the others.
     */
    private static @Nullable Observation deciding(List<Observation> rows, int from, int to, FileJob job) {
        Observation earliest = null;
        Observation lastFiltered = null;
        long lastOtherTime = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            Observation row = rows.get(i);
            long time = time(row, job);
            if (row.kind() != Kind.FILTERED) {
                earliest = earliest == null || time < time(earliest, job) ? row : earliest;
                lastOtherTime = time <= job.time() ? Math.max(lastOtherTime, time) : lastOtherTime;
            } else if (time <= job.time() && (lastFiltered == null || time > time(lastFiltered, job))) {
                lastFiltered = row;
            }
        }
        return lastFiltered != null && time(lastFiltered, job) > lastOtherTime ? lastFiltered : earliest;
    }

    /** The step, if any, that a {@code clear} or chained job adds for a key. {@code row} is the {@link #deciding} one. */
    private static @Nullable Step sweep(FileJob job, @Nullable Observation row) {
        if (row == null || row.kind() == Kind.ABSENT || (row.kind() == Kind.FILTERED && !job.chained())) {
            return job.clear() ? Step.of(Step.Action.SWEEP, job) : null;
        }
        if (row.kind() == Kind.KEPT) {
            return null;
        }
        if (job.chained()) {
            return Step.of(row, job, job.time());
        }
        // A row dated before an earlier job's delete still shows that the key exists at this job's time.
        return time(row, job) < job.time() ? Step.of(Step.Action.HOLD, job) : null;
    }

    private FileJob jobOf(Observation row) {
        return Objects.requireNonNull(jobs.get(row.batch()));
    }

    private static boolean before(Observation row, FileJob job) {
        return row.importId() < job.importId() || (row.importId() == job.importId() && row.batch() < job.batch());
    }

    private static long time(Observation row, FileJob job) {
        return Objects.requireNonNullElse(row.time(), job.time());
    }
}
