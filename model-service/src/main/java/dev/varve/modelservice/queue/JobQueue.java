package dev.varve.modelservice.queue;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.modelservice.access.Caller;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import dev.varve.modelservice.workers.OpenProblemStore;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.JobFilter;
import dev.varve.protocol.api.Page;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The queue as users see it, and the way into it. */
@Singleton
public class JobQueue {
    private final ModelDatabase database;
    private final JobTable table;
    private final JobLineStore lines;
    private final StreamStatusStore staging;
    private final OpenProblemStore states;
    private final ModelVersions models;
    private final QueueActivity activity;
    private final Caller caller;

    JobQueue(
            ModelDatabase database,
            JobTable table,
            JobLineStore lines,
            StreamStatusStore staging,
            OpenProblemStore states,
            ModelVersions models,
            QueueActivity activity,
            Caller caller) {
        this.database = database;
        this.table = table;
        this.lines = lines;
        this.staging = staging;
        this.states = states;
        this.models = models;
        this.activity = activity;
        this.caller = caller;
    }

    /** The job, once it has ended or the time has passed. */
    public Job await(long id, Duration patience) throws InterruptedException {
        return activity.await(patience, () -> find(id), job -> job.state().ended());
    }

    /** Newest first. The entity may be one that was deleted. */
    public Page<Job> list(JobFilter filter, @Nullable Long after, int limit) {
        long below = Objects.requireNonNullElse(after, Long.MAX_VALUE);
        // A stream's state is not the stored one, so open jobs are told apart only once they are read.
        int most = filter.liveState() ? Integer.MAX_VALUE : limit + 1;
        List<Job> jobs = database.inTransaction(() -> views(table.newest(filter, below, most))).stream()
                .filter(job -> filter.state() == null || job.state() == filter.state())
                .toList();
        return Page.of(jobs, limit, job -> Long.toString(job.id()));
    }

    public StoredJob lock(long id) {
        return table.lock(id).orElseThrow(() -> missing(id));
    }

    public StoredJob create(Job.Kind kind, Entity entity, boolean dryRun) {
        return new StoredJob(table.nextId(), kind, entity, dryRun, caller.name());
    }

    /** In the transaction that holds the model. */
    public Job enqueue(StoredJob job, Model model, Entity entity, Task task) {
        table.persistAndFlush(job);
        Job view = job.view();
        database.send(job.id(), new Order(job.id(), entity.id(), model.version(), view.dryRun(), task));
        return view;
    }

    public Job find(long id) {
        return database.inTransaction(() -> views(
                        List.of(table.findByIdOptional(id).orElseThrow(() -> missing(id))))
                .get(0));
    }

    List<Job> views(List<StoredJob> jobs) {
        lines.explain(jobs);
        boolean anyStream = jobs.stream().anyMatch(job -> job.kind() == Job.Kind.STREAM);
        Map<Long, StreamStatusStore.Stream> streams = anyStream ? streams() : Map.of();
        Map<Long, List<String>> columnWarnings = anyStream ? staging.columnWarnings() : Map.of();
        JobViews present = new JobViews(jobs, models.current(), states);
        return jobs.stream()
                .map(job -> {
                    StreamStatusStore.Stream stream = streams.get(job.id());
                    return present.of(
                            job,
                            stream == null || job.ended()
                                    ? job.view()
                                    : job.view(stream, columnWarnings.getOrDefault(job.id(), List.of())));
                })
                .toList();
    }

    private Map<Long, StreamStatusStore.Stream> streams() {
        Map<Long, StreamStatusStore.Stream> streams = new HashMap<>(staging.streams());
        Map<String, StreamStatusStore.Capture> captures = staging.captures();
        Model model = models.current();
        for (Entity entity : model.entities()) {
            for (Import anImport : model.streamImports(entity)) {
                StreamStatusStore.Capture capture =
                        captures.get(model.sourceOf(anImport).name());
                if (capture != null) {
                    streams.computeIfPresent(anImport.streamJob(), (job, stream) -> stream.behind(capture));
                }
            }
        }
        return streams;
    }

    private static NotFound missing(long id) {
        return new NotFound(
                "There is no job " + id + ". `varve jobs` lists them; old ones that left no history are pruned.");
    }
}
