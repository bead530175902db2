package dev.varve.modelservice.queue;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.modelservice.access.Caller;
import dev.varve.modelservice.model.Activity;
import dev.varve.modelservice.model.Missing;
import dev.varve.modelservice.model.Models;
import dev.varve.modelservice.sql.JobLines;
import dev.varve.modelservice.sql.JobTable;
import dev.varve.modelservice.sql.ModelDatabase;
import dev.varve.modelservice.sql.StagingViews;
import dev.varve.modelservice.sql.StateViews;
import dev.varve.modelservice.sql.StoredJob;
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
public class Jobs {
    private final ModelDatabase database;
    private final JobTable table;
    private final JobLines lines;
    private final StagingViews staging;
    private final StateViews states;
    private final Models models;
    private final Activity activity;
    private final Caller caller;

    Jobs(
            ModelDatabase database,
            JobTable table,
            JobLines lines,
            StagingViews staging,
            StateViews states,
            Models models,
            Activity activity,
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

    StoredJob lock(long id) {
        return table.lock(id).orElseThrow(() -> missing(id));
    }

    StoredJob create(Job.Kind kind, Entity entity, boolean dryRun) {
        return new StoredJob(table.nextId(), kind, entity, dryRun, caller.name());
    }

    /** In the transaction that holds the model. */
    Job enqueue(StoredJob job, Model model, Entity entity, Task task) {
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
        Map<Long, StagingViews.Stream> streams = anyStream ? streams() : Map.of();
        Map<Long, List<String>> columnWarnings = anyStream ? staging.columnWarnings() : Map.of();
        PresentState present = new PresentState(jobs, models.current(), states);
        return jobs.stream()
                .map(job -> {
                    StagingViews.Stream stream = streams.get(job.id());
                    return present.of(
                            job,
                            stream == null || job.ended()
                                    ? job.view()
                                    : job.view(stream, columnWarnings.getOrDefault(job.id(), List.of())));
                })
                .toList();
    }

    private Map<Long, StagingViews.Stream> streams() {
        Map<Long, StagingViews.Stream> streams = new HashMap<>(staging.streams());
        Map<String, StagingViews.Capture> captures = staging.captures();
        Model model = models.current();
        for (Entity entity : model.entities()) {
            for (Import anImport : model.streamImports(entity)) {
                StagingViews.Capture capture =
                        captures.get(model.sourceOf(anImport).name());
                if (capture != null) {
                    streams.computeIfPresent(anImport.streamJob(), (job, stream) -> stream.behind(capture));
                }
            }
        }
        return streams;
    }

    private static Missing missing(long id) {
        return new Missing(
                "There is no job " + id + ". `varve jobs` lists them; old ones that left no history are pruned.");
    }
}
