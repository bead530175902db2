package dev.varve.core.fold;

import dev.varve.core.fold.Observation.Kind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The steps that file jobs give a key, including those of jobs that stored no row for it. */
final class FileSteps {
    private final Map<Long, FileJob> jobs = new HashMap<>();

    /** The jobs that can say something about a key without a row, in the order of their batches. */
    private final List<FileJob> sweeping;

    FileSteps(List<FileJob> jobs) {
        jobs.forEach(job -> this.jobs.put(job.batch(), job));
        sweeping = jobs.stream()
                .filter(job -> job.chained() || job.clear())
                .sorted(Comparator.comparingInt(FileJob::importId).thenComparingLong(FileJob::batch))
                .toList();
    }

    boolean staged(Observation observation) {
        return jobs.containsKey(observation.batch());
    }

    void addTo(List<Step> steps, List<Observation> rows) {
        for (Observation row : rows) {
            FileJob job = Objects.requireNonNull(jobs.get(row.batch()));
            if (!job.chained() && !job.undone() && row.kind() != Kind.KEPT) {
                steps.add(Step.of(row, job, Objects.requireNonNullElse(row.time(), job.time())));
            }
        }
        if (!rows.isEmpty()) {
            addSweeps(steps, rows);
        }
    }

    private void addSweeps(List<Step> steps, List<Observation> rows) {
        rows.sort(Comparator.comparingInt(Observation::importId).thenComparingLong(Observation::batch));
        int next = 0;
        Observation inChain = null;
        for (FileJob job : sweeping) {
            while (next < rows.size() && before(rows.get(next), job)) {
                next++;
            }
            Observation own = null;
            for (; next < rows.size() && rows.get(next).batch() == job.batch(); next++) {
                own = own == null || time(rows.get(next), job) < time(own, job) ? rows.get(next) : own;
            }
            if (job.chained() && (own != null || (inChain != null && inChain.importId() != job.importId()))) {
                inChain = own;
            }
            Step step = job.undone() ? null : sweep(job, job.chained() ? inChain : own);
            if (step != null) {
                steps.add(step);
            }
        }
    }

    /** What a sweeping job adds to its own rows, of which {@code row} is the earliest. */
    private static @Nullable Step sweep(FileJob job, @Nullable Observation row) {
        if (row == null || row.kind() == Kind.ABSENT) {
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

    private static boolean before(Observation row, FileJob job) {
        return row.importId() < job.importId() || (row.importId() == job.importId() && row.batch() < job.batch());
    }

    private static long time(Observation row, FileJob job) {
        return Objects.requireNonNullElse(row.time(), job.time());
    }
}
