package dev.varve.modelservice.console.queue;

import dev.varve.model.Entity;
import dev.varve.model.Keywords;
import dev.varve.model.Model;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.DisplayFormats;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.inspect.RejectedRows;
import dev.varve.modelservice.job.JobCancellation;
import dev.varve.modelservice.mirror.MirrorProgress;
import dev.varve.modelservice.mirror.MirrorProgressStore;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.JobTraceStore;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.ApiLimits;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.JobFilter;
import dev.varve.protocol.api.MirrorReport;
import dev.varve.protocol.api.Page;
import dev.varve.protocol.message.JobState;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The list of jobs, and the page of each job. Both poll, and so stay up to date. */
@Path("/queue")
public class QueuePages {
    private static final int PAGE = 50;
    private static final int STREAMS_SHOWN = 4;
    private static final List<String> HALTS = words(Job.Halt.values());

    private final ModelVersions models;
    private final JobQueue jobs;
    private final JobTraceStore traces;
    private final JobCancellation cancellation;
    private final RejectedRows rejected;
    private final MirrorProgressStore mirrors;
    private final StreamStatusStore streamStates;

    QueuePages(
            ModelVersions models,
            JobQueue jobs,
            JobTraceStore traces,
            JobCancellation cancellation,
            RejectedRows rejected,
            MirrorProgressStore mirrors,
            StreamStatusStore streamStates) {
        this.models = models;
        this.jobs = jobs;
        this.traces = traces;
        this.cancellation = cancellation;
        this.rejected = rejected;
        this.mirrors = mirrors;
        this.streamStates = streamStates;
    }

    public record Choice(String name, String label, String chosen, List<String> options) {}

    public record StreamCard(Job job, RateChart chart, String unit) {}

    /** {@code first} is the address of the newest page; {@code streams} are those that most need a look. */
    public record Listing(
            List<Choice> filters,
            boolean filtered,
            String first,
            @Nullable Long after,
            Page<Job> page,
            List<StreamCard> streams,
            int allStreams) {}

    @CheckedTemplate(basePath = "console/queue")
    static class Templates {
        static native TemplateInstance queue(Listing listing);

        static native TemplateInstance job(JobPage view, Job job);
    }

    @GET
    @RequiresRole(Role.VIEWER)
    public Response list(
            @RestQuery @DefaultValue("") String entity,
            @RestQuery @DefaultValue("") String kind,
            @RestQuery @DefaultValue("") String state,
            @RestQuery @Nullable Long after) {
        boolean filtered = !(entity + kind + state).isEmpty();
        List<Job> streams = filtered || after != null
                ? List.of()
                : jobs.list(new JobFilter(null, Job.Kind.STREAM, null, true), null, ApiLimits.PAGE)
                        .items();
        return ConsoleResponses.html(Templates.queue(new Listing(
                List.of(
                        new Choice(
                                "entity",
                                "Entity",
                                entity,
                                models.current().entities().stream()
                                        .map(Entity::slug)
                                        .sorted()
                                        .toList()),
                        new Choice("kind", "Kind", kind, words(Job.Kind.values())),
                        new Choice(
                                "state",
                                "State",
                                state,
                                Stream.concat(words(JobState.values()).stream(), HALTS.stream())
                                        .toList())),
                filtered,
                "/queue?entity=%s&kind=%s&state=%s"
                        .formatted(PageLinks.encode(entity), PageLinks.encode(kind), PageLinks.encode(state)),
                after,
                page(entity, kind, state, after),
                streams.stream()
                        .sorted(Comparator.comparing((Job job) -> job.state() == JobState.RUNNING)
                                .thenComparing(Job::id))
                        .limit(STREAMS_SHOWN)
                        .map(job -> new StreamCard(
                                job,
                                RateChart.of(traces.of(job.id()).rate()),
                                JobPage.unitOf(inputsOf(models.current(), job))))
                        .toList(),
                streams.size())));
    }

    @GET
    @Path("{id:\\d+}")
    @RequiresRole(Role.VIEWER)
    public Response job(@RestPath long id) {
        Job job = jobs.find(id);
        return ConsoleResponses.html(Templates.job(view(job), job));
    }

    /** To the API a halted stream is waiting. Here it has a state of its own, so those states are told apart. */
    private Page<Job> page(String entity, String kind, String state, @Nullable Long after) {
        JobFilter filter = JobFilter.of(
                StringUtils.stripToNull(entity),
                StringUtils.stripToNull(kind),
                HALTS.contains(state) ? Keywords.of(JobState.WAITING) : StringUtils.stripToNull(state),
                false);
        if (filter.state() != JobState.WAITING) {
            return jobs.list(filter, after, PAGE);
        }
        List<Job> matching = jobs.list(filter, after, ApiLimits.PAGE).items().stream()
                .filter(job -> DisplayFormats.state(job).equals(state))
                .toList();
        return Page.of(matching, PAGE, job -> Long.toString(job.id()));
    }

    private JobPage view(Job job) {
        Model model = models.current();
        boolean hasEntity = job.entity() != null && model.entity(job.entity()).isPresent();
        return new JobPage(
                job,
                traces.of(job.id()),
                hasEntity,
                model.importOfStream(job.id()).filter(model::readsDatabase).isPresent(),
                inputsOf(model, job),
                job.halt() == Job.Halt.STOPPED && streamStates.hasLostEvents(job.id()),
                cancellation.obstacle(job).orElse(null),
                rejected.readableOf(job),
                mirrorOf(job));
    }

    private static List<String> inputsOf(Model model, Job job) {
        return model.importOfStream(job.id()).filter(model::readsEntities).stream()
                .flatMap(anImport -> anImport.sideNames().stream())
                .distinct()
                .toList();
    }

    private @Nullable MirrorReport mirrorOf(Job job) {
        if (job.mirror() == null || job.state().ended()) {
            return null;
        }
        return mirrors.read(models.current()).stream()
                .filter(mirror -> mirror.name().equals(job.mirror()))
                .findFirst()
                .map(MirrorProgress::toApi)
                .orElse(null);
    }

    private static List<String> words(Enum<?>[] constants) {
        return Arrays.stream(constants).map(Keywords::of).toList();
    }
}
