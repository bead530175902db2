package dev.varve.modelservice.queue;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Remedy;
import dev.varve.modelservice.access.Caller;
import dev.varve.modelservice.database.ModelOutboxStore;
import dev.varve.modelservice.mirror.MirrorProgress;
import dev.varve.modelservice.mirror.MirrorProgressStore;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import dev.varve.modelservice.workers.CorrectedPeriodStore;
import dev.varve.modelservice.workers.OpenProblemStore;
import dev.varve.modelservice.workers.StreamStatus;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.CorrectedPeriod;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.JobFilter;
import dev.varve.protocol.api.Page;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts jobs into the queue, and reads them as users see them. */
@Singleton
public class JobQueue {
    private final JobTable table;
    private final JobLineStore lines;
    private final ModelOutboxStore outbox;
    private final StreamStatusStore streams;
    private final MirrorProgressStore mirrors;
    private final OpenProblemStore problems;
    private final CorrectedPeriodStore periods;
    private final ModelVersions models;
    private final QueueActivity activity;
    private final Caller caller;

    JobQueue(
            JobTable table,
            JobLineStore lines,
            ModelOutboxStore outbox,
            StreamStatusStore streams,
            MirrorProgressStore mirrors,
            OpenProblemStore problems,
            CorrectedPeriodStore periods,
            ModelVersions models,
            QueueActivity activity,
            Caller caller) {
        this.table = table;
        this.lines = lines;
        this.outbox = outbox;
        this.streams = streams;
        this.mirrors = mirrors;
        this.problems = problems;
        this.periods = periods;
        this.models = models;
        this.activity = activity;
        this.caller = caller;
    }

    /** The definition of a new job of the caller's, with a fresh id. */
    public JobDefinition define(Job.Kind kind, @Nullable Entity entity, boolean dryRun) {
        return JobDefinition.of(table.nextId(), kind, entity, dryRun, caller.name());
    }

    /**
     * Stores the job of an entity, and orders an import worker to run its task. Call it in the transaction that got
     * the model from {@link ModelVersions#hold}, so that the entity can't be deleted meanwhile.
     */
    public Job enqueue(JobDefinition definition, List<String> warnings, Model model, Task task) {
        StoredJob job = StoredJob.queued(definition, warnings);
        int entity = Objects.requireNonNull(definition.entityId());
        table.insert(job);
        outbox.send(job.id(), new Order(job.id(), entity, model.version(), definition.dryRun(), task));
        return ShownJob.of(job).toApi();
    }

    /** The job as it stands now. Throws {@link NotFound} if there is none. */
    public Job find(long id) {
        return toApi(List.of(table.find(id).orElseThrow(() -> notFound(id)))).get(0);
    }

    /** As {@link JobTable#lock}, for an id that a user gave. */
    public StoredJob lock(long id) {
        return table.lock(id).orElseThrow(() -> notFound(id));
    }

    /** The job as soon as it has ended, or as it stands when the time is up. */
    public Job await(long id, Duration timeout) throws InterruptedException {
        return activity.await(timeout, () -> find(id), job -> job.state().ended());
    }

    /** Newest first. The filter may name an entity that was deleted. */
    public Page<Job> list(JobFilter filter, @Nullable Long after, int limit) {
        long below = Objects.requireNonNullElse(after, Long.MAX_VALUE);
        // An open job may show another state than the stored one, so all of them are read and filtered here.
        int most = filter.liveState() ? Integer.MAX_VALUE : limit + 1;
        List<Job> jobs = toApi(table.newest(filter, below, most)).stream()
                .filter(job -> filter.state() == null || job.state() == filter.state())
                .toList();
        return Page.of(jobs, limit, job -> Long.toString(job.id()));
    }

    /** The jobs that have not ended, oldest first. A stream among them shows the state of its loads only, and a mirror its stored state. */
    public List<ShownJob> open() {
        return inLine(table.open());
    }

    private List<ShownJob> inLine(List<StoredJob> jobs) {
        Map<Long, JobLineStore.JobAhead> waiting =
                jobs.stream().allMatch(StoredJob::ended) ? Map.of() : lines.jobsAhead();
        return jobs.stream()
                .map(job -> {
                    JobLineStore.JobAhead ahead = job.ended() ? null : waiting.get(job.id());
                    return ahead == null ? ShownJob.of(job) : ShownJob.of(job).behind(ahead);
                })
                .toList();
    }

    private List<Job> toApi(List<StoredJob> jobs) {
        Model model = models.current();
        boolean anyStream = jobs.stream().anyMatch(StoredJob::isStream);
        Map<Long, StreamStatus> readings = anyStream ? streams.streamsAsShown(model) : Map.of();
        List<MirrorProgress> mirrored =
                jobs.stream().anyMatch(StoredJob::dependsOnMirrors) ? mirrors.read(model) : List.of();
        CurrentProblems current =
                new CurrentProblems(jobs, model, problems, anyStream ? streams.columnWarnings() : Map.of(), mirrored);
        Map<Long, CorrectedPeriod> corrections = periods.ofJobs(
                model,
                jobs.stream()
                        .filter(job -> job.kind() == Job.Kind.CORRECT)
                        .map(StoredJob::id)
                        .toList());
        return inLine(jobs).stream()
                .map(job -> current.addTo(
                        job.stored().ended() ? job : withProgress(job, readings, mirrored),
                        corrections.get(job.stored().id())))
                .toList();
    }

    /** An open job with what its worker says of it, if it is a stream or a mirror. */
    private static ShownJob withProgress(ShownJob job, Map<Long, StreamStatus> streams, List<MirrorProgress> mirrors) {
        StreamStatus reading = streams.get(job.stored().id());
        if (reading != null) {
            return job.withStream(reading);
        }
        return mirrors.stream()
                .filter(mirror -> mirror.name().equals(job.stored().definition().mirror()))
                .findFirst()
                .map(job::withMirror)
                .orElse(job);
    }

    private static NotFound notFound(long id) {
        return new NotFound(
                "There is no job " + id + ". " + Remedy.LIST_JOBS + "; old ones that left no history are pruned.");
    }
}
