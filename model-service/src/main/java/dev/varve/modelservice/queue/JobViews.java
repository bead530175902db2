package dev.varve.modelservice.queue;

import dev.varve.model.Model;
import dev.varve.modelservice.workers.OpenProblemStore;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.ImportOverlap;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.LoadLog;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What is true now of some jobs: their rows that are still rejected or unresolved, and their warnings that still hold. */
final class JobViews {
    private static final String FUTURE_FILE =
            "The file's time lies in the future, so its values outrank all that is observed until then.";

    private final Model model;
    private final Map<Long, Long> rejected;
    private final Map<Long, Long> unresolved;
    private final Map<Long, List<String>> streamWarnings;

    /** Asks only about the jobs that can have such a state, so most jobs cost no query. */
    JobViews(List<StoredJob> jobs, Model model, OpenProblemStore views) {
        this.model = model;
        this.rejected = views.rejectedByJob(ids(jobs, job -> job.view().rejected() > 0));
        this.unresolved =
                views.unresolvedByJob(ids(jobs, job -> job.view().unresolved() > 0 || job.kind() == Job.Kind.APPLY));
        this.streamWarnings = ids(jobs, job -> !job.stateWarnings().isEmpty()).isEmpty() ? Map.of() : views.warnings();
    }

    /** A dry run leaves no state behind, so it goes on showing what it found. */
    Job of(StoredJob stored, Job job) {
        Set<String> warnings = new LinkedHashSet<>(job.warnings());
        Instant at = job.at();
        boolean counts = !job.state().ended() || job.state() == JobState.SUCCEEDED;
        if (counts && at != null && at.isAfter(Instant.now().plus(Duration.ofDays(1)))) {
            warnings.add(FUTURE_FILE);
        }
        if (job.dryRun()) {
            return job.with(job.rejected(), job.unresolved(), List.copyOf(warnings));
        }
        long rejects = rejected.getOrDefault(job.id(), 0L);
        if (job.kind() == Job.Kind.LOAD && rejects > 0) {
            warnings.add(LoadLog.leftOut(rejects, String.valueOf(job.entity())));
        }
        warnings.addAll(streamWarnings.getOrDefault(job.id(), List.of()));
        stored.stateWarnings().stream().filter(this::holds).forEach(warnings::add);
        Optional.ofNullable(stored.entityId())
                .flatMap(model::entity)
                .ifPresent(entity -> warnings.addAll(ImportOverlap.warnings(stored.overlaps(), entity)));
        return job.with(rejects, unresolved.getOrDefault(job.id(), 0L), List.copyOf(warnings));
    }

    private boolean holds(String warning) {
        return streamWarnings.values().stream().anyMatch(warnings -> warnings.contains(warning));
    }

    private static List<Long> ids(List<StoredJob> jobs, Predicate<StoredJob> condition) {
        return jobs.stream()
                .filter(job -> job.kind() == Job.Kind.STREAM || condition.test(job))
                .map(StoredJob::id)
                .toList();
    }
}
