package dev.varve.modelservice.queue;

import dev.varve.model.Model;
import dev.varve.model.findings.ImportOverlap;
import dev.varve.modelservice.mirror.MirrorProgress;
import dev.varve.modelservice.workers.OpenProblemStore;
import dev.varve.protocol.api.CorrectedPeriod;
import dev.varve.protocol.api.Job;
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
import org.jspecify.annotations.Nullable;

/**
 * What is still wrong with the work of some jobs: rows that are rejected now, references that are unresolved now, and
 * warnings that still hold. A load that left 10 references at -1 shows 0 once their parents have arrived.
 */
final class CurrentProblems {
    private static final String FUTURE_FILE =
            "The file's time lies in the future, so its values outrank all that is observed until then.";

    private final Model model;
    private final Map<Long, Long> rejected;
    private final Map<Long, Long> unresolved;
    private final Map<Long, List<String>> stateWarnings;
    private final Map<Long, List<String>> columnWarnings;
    private final List<MirrorProgress> mirrors;

    /** Looks up only the jobs that can have such a problem, so most jobs cost no query. */
    CurrentProblems(
            List<StoredJob> jobs,
            Model model,
            OpenProblemStore store,
            Map<Long, List<String>> columnWarnings,
            List<MirrorProgress> mirrors) {
        this.model = model;
        this.rejected = store.rejectedByJob(streamsAnd(jobs, job -> job.counts().rejected() > 0));
        this.unresolved = store.unresolvedByJob(
                streamsAnd(jobs, job -> job.counts().unresolved() > 0 || job.kind() == Job.Kind.APPLY));
        this.stateWarnings =
                streamsAnd(jobs, job -> !job.findings().stateWarnings().isEmpty())
                                .isEmpty()
                        ? Map.of()
                        : store.stateWarnings();
        this.columnWarnings = columnWarnings;
        this.mirrors = mirrors;
    }

    /** The job in the API's form. A dry run leaves no state behind, so it goes on showing what it found. */
    Job addTo(ShownJob shown, @Nullable CorrectedPeriod correction) {
        StoredJob job = shown.stored();
        JobDefinition definition = job.definition();
        Set<String> warnings = new LinkedHashSet<>(job.findings().warnings());
        if (shown.stream() != null) {
            warnings.addAll(columnWarnings.getOrDefault(job.id(), List.of()));
        }
        Instant at = definition.observedAt();
        boolean inHistory = !job.ended() || shown.state() == JobState.SUCCEEDED;
        if (inHistory && at != null && at.isAfter(Instant.now().plus(Duration.ofDays(1)))) {
            warnings.add(FUTURE_FILE);
        }
        if (definition.dryRun()) {
            return shown.toApi(job.counts().rejected(), job.counts().unresolved(), List.copyOf(warnings), null);
        }
        long rejects = rejected.getOrDefault(job.id(), 0L);
        if (job.kind() == Job.Kind.LOAD && rejects > 0) {
            warnings.add(LoadLog.leftOut(rejects, String.valueOf(definition.entity())));
        }
        Integer entityId = definition.entityId();
        if (job.hasErased() && entityId != null) {
            mirrors.forEach(mirror -> mirror.erasureWarning(entityId).ifPresent(warnings::add));
        }
        warnings.addAll(stateWarnings.getOrDefault(job.id(), List.of()));
        job.findings().stateWarnings().stream().filter(this::stillHolds).forEach(warnings::add);
        Optional.ofNullable(entityId)
                .flatMap(model::entity)
                .ifPresent(entity ->
                        warnings.addAll(ImportOverlap.warnings(job.findings().overlaps(), entity)));
        return shown.toApi(rejects, unresolved.getOrDefault(job.id(), 0L), List.copyOf(warnings), correction);
    }

    private boolean stillHolds(String warning) {
        return stateWarnings.values().stream().anyMatch(warnings -> warnings.contains(warning));
    }

    /** The ids of the streams, and of the other jobs that meet the condition. */
    private static List<Long> streamsAnd(List<StoredJob> jobs, Predicate<StoredJob> condition) {
        return jobs.stream()
                .filter(job -> job.isStream() || condition.test(job))
                .map(StoredJob::id)
                .toList();
    }
}
