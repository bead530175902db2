package dev.varve.modelservice.wait;

import com.google.common.primitives.Longs;
import dev.varve.model.Keywords;
import dev.varve.model.Model;
import dev.varve.modelservice.mirror.MirrorProgressStore;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.queue.QueueActivity;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.modelservice.workers.ImportWorkerClient;
import dev.varve.modelservice.workers.OpenProblemStore;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.Horizon;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.api.WaitStatus;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Serves {@code varve wait}: finds out when all that was there at the first request is loaded or rejected, and mirrored. */
@Singleton
public class Waits {
    private static final long LEAST_ANSWER_MILLIS = 3_000;
    private static final long MOST_ANSWER_MILLIS = 45_000;

    private final ModelVersions models;
    private final JobQueue queue;
    private final JobTable table;
    private final QueueActivity activity;
    private final ImportWorkerClient worker;
    private final StreamStatusStore statuses;
    private final OpenProblemStore problems;
    private final MirrorProgressStore mirrorProgress;

    Waits(
            ModelVersions models,
            JobQueue queue,
            JobTable table,
            QueueActivity activity,
            ImportWorkerClient worker,
            StreamStatusStore statuses,
            OpenProblemStore problems,
            MirrorProgressStore mirrorProgress) {
        this.models = models;
        this.queue = queue;
        this.table = table;
        this.activity = activity;
        this.worker = worker;
        this.statuses = statuses;
        this.problems = problems;
        this.mirrorProgress = mirrorProgress;
    }

    /** Waits for as long as the request allows. If something is still pending, the client sends the horizon back. */
    public WaitStatus await(Requests.Wait request) throws InterruptedException {
        Model model = models.current();
        WaitScope named = new WaitScope(request.entities().stream()
                .map(name -> ModelVersions.entity(model, name).id())
                .collect(Collectors.toSet()));
        Horizon horizon = Objects.requireNonNullElseGet(
                request.horizon(),
                () -> new Horizon(table.newestId(), Map.of(), null, null, Map.of(), null, List.of()));
        long left = Objects.requireNonNullElse(request.timeoutMs(), MOST_ANSWER_MILLIS);
        Duration answerTime = Duration.ofMillis(Longs.constrainToRange(left, LEAST_ANSWER_MILLIS, MOST_ANSWER_MILLIS));
        StreamWait streams = new StreamWait(worker, statuses, queue, named, horizon, answerTime);
        ReadingWait readings = new ReadingWait(statuses, queue, named, horizon.readings());
        MirrorWait mirrors = new MirrorWait(mirrorProgress, named, horizon.flush());
        // No message announces a mirror's progress, but this also reads again ten times a second.
        List<String> pending = activity.await(
                Duration.ofMillis(request.waitMs()),
                () -> {
                    List<String> loads = request.mirrorsOnly() ? List.of() : unloaded(named, horizon, streams);
                    loads = loads.isEmpty() ? readings.advance(models.current()) : loads;
                    return loads.isEmpty() ? mirrors.advance(models.current()) : loads;
                },
                List::isEmpty);
        Horizon reached = streams.horizon(horizon.lastJob(), readings.goals(), mirrors.flush());
        List<String> halted = Stream.of(reached.problems(), readings.problems(), mirrors.problems())
                .flatMap(List::stream)
                .toList();
        return request.mirrorsOnly()
                ? new WaitStatus(pending, halted, Map.of(), List.of(), reached)
                : status(named.withInputs(models.current()), pending, reached, halted);
    }

    /** Jobs come first, since an apply or a resume among them decides which streams count. */
    private List<String> unloaded(WaitScope named, Horizon horizon, StreamWait streams) throws InterruptedException {
        Model model = models.current();
        List<String> jobs = openJobs(named.withInputs(model), horizon.lastJob());
        if (jobs.isEmpty() && models.current().version() != model.version()) {
            return unloaded(named, horizon, streams); // an apply may have added inputs, whose jobs count too
        }
        return jobs.isEmpty() ? streams.advance(models.current()) : jobs;
    }

    private List<String> openJobs(WaitScope scope, long lastJob) {
        return queue.open().stream()
                .filter(job -> job.stored().id() <= lastJob && isAwaited(job.stored(), scope))
                .map(job -> describe(job.toApi()))
                .toList();
    }

    private boolean isAwaited(StoredJob job, WaitScope scope) {
        if (job.kind() == Job.Kind.APPLY) {
            return scope.coversAll() || models.applyConcerns(job.id(), scope.entities());
        }
        return !job.kind().lasts() && scope.covers(job.definition().entityId());
    }

    private WaitStatus status(WaitScope scope, List<String> pending, Horizon horizon, List<String> halted) {
        Model model = models.current();
        Map<String, Long> rejected = new TreeMap<>();
        problems.rejectedByEntity()
                .forEach((id, count) -> model.entity(id)
                        .filter(entity -> scope.covers(id))
                        .ifPresent(entity -> rejected.put(entity.slug(), count)));
        Map<Long, List<String>> columnWarnings = statuses.columnWarnings();
        List<String> warnings = scope.streams(model).stream()
                .flatMap(stream -> columnWarnings.getOrDefault(stream.job(), List.of()).stream()
                        .map(warning -> stream.name() + ": " + warning))
                .toList();
        return new WaitStatus(pending, halted, rejected, warnings, horizon);
    }

    private static String describe(Job job) {
        return "job %s (%s%s) is %s%s"
                .formatted(
                        job.id(),
                        Keywords.of(job.kind()),
                        job.entity() == null ? "" : " " + job.entity(),
                        Keywords.of(job.state()),
                        job.detail() == null ? "" : ": " + job.detail());
    }
}
