package dev.varve.modelservice.console.queue;

import dev.varve.model.Import;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.inspect.RejectedRows;
import dev.varve.modelservice.job.CorrectionJobs;
import dev.varve.modelservice.job.FileJobs;
import dev.varve.modelservice.job.JobCancellation;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Upload;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The console's actions on jobs: upload, load, cancel, undo, retry, resync, pause and resume. */
@Path("/jobs")
public class JobResource {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final JobQueue jobs;
    private final JobCancellation cancellation;
    private final FileJobs fileJobs;
    private final CorrectionJobs corrections;
    private final Uploads uploads;
    private final RejectedRows rejected;

    JobResource(
            JobQueue jobs,
            JobCancellation cancellation,
            FileJobs fileJobs,
            CorrectionJobs corrections,
            Uploads uploads,
            RejectedRows rejected) {
        this.jobs = jobs;
        this.cancellation = cancellation;
        this.fileJobs = fileJobs;
        this.corrections = corrections;
        this.uploads = uploads;
        this.rejected = rejected;
    }

    @CheckedTemplate(basePath = "console/queue")
    static class Templates {
        static native TemplateInstance outcome(Job job, RejectedRows.Kinds rows);
    }

    /** console.js sends a form's files here first, and puts their ids in the form. */
    @POST
    @Path("uploads")
    @Consumes(MediaType.APPLICATION_OCTET_STREAM)
    @Produces(MediaType.APPLICATION_JSON)
    @RequiresRole(Role.OPERATOR)
    public Upload upload(
            @RestQuery @DefaultValue("upload") String name,
            @RestHeader(HttpHeaders.CONTENT_LENGTH) long bytes,
            @Nullable InputStream content) {
        return uploads.store(name, bytes, content);
    }

    @POST
    @Path("load")
    @RequiresRole(Role.OPERATOR)
    public Response load(Form form) {
        Map<String, Long> joined = form.all("alias").stream()
                .distinct()
                .collect(Collectors.toMap(alias -> alias, alias -> form.number("file." + alias)));
        Requests.LoadOptions options = new Requests.LoadOptions(
                form.text("import"),
                form.optional("at"),
                form.choice("mode", Import.Mode.class),
                form.flag("clear"),
                form.flag("distinct"),
                form.flag("dry_run"),
                form.flag("force"));
        return outcomeOf(fileJobs.load(form.text("entity"), new Requests.Load(form.number("file"), joined, options)));
    }

    /** A dry run shows its outcome in the dialog. A real one leads to the key's page, as that is afterwards. */
    @POST
    @Path("correct")
    @RequiresRole(Role.OPERATOR)
    public Response correct(Form form) throws InterruptedException {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        form.all("property").stream()
                .filter(name -> !form.raw("set." + name).isEmpty())
                .forEach(name -> values.put(name, form.raw("set." + name)));
        Requests.Correct request = new Requests.Correct(
                form.all("key"),
                values,
                form.all("unset"),
                form.text("from"),
                form.optional("to"),
                form.optional("reason"),
                form.flag("dry_run"));
        String entity = form.text("entity");
        Job job = corrections.correct(entity, request);
        return job.dryRun()
                ? outcomeOf(job)
                : awaited(PageLinks.key(entity, request.key()), job, "Job " + job.id() + " has corrected the key.");
    }

    @GET
    @Path("{id}/outcome")
    @RequiresRole(Role.VIEWER)
    public Response outcome(@RestPath long id) throws InterruptedException {
        return outcomeOf(jobs.await(id, Duration.ofSeconds(1)));
    }

    @POST
    @Path("{id}/cancel")
    @RequiresRole(Role.OPERATOR)
    public Response cancel(@RestPath long id) throws InterruptedException {
        String notice = cancellation.cancel(id).kind() == Job.Kind.RESYNC
                ? "The job is cancelled."
                : "The job is cancelled, and has changed nothing.";
        return ConsoleResponses.done(PageLinks.job(id), notice, List.of());
    }

    @POST
    @Path("{id}/undo")
    @RequiresRole(Role.OPERATOR)
    public Response undo(@RestPath long id) {
        Job undo = corrections.undo(id, new Requests.Undo(false));
        return ConsoleResponses.done(
                PageLinks.job(undo.id()), "Job " + undo.id() + " undoes job " + id + ".", List.of());
    }

    @POST
    @Path("retry")
    @RequiresRole(Role.OPERATOR)
    public Response retry(Form form) {
        Job retry = corrections.retry(form.text("entity"), new Requests.Retry(false));
        return ConsoleResponses.done(
                PageLinks.job(retry.id()),
                "Job " + retry.id() + " retries the rejected events of " + retry.entity() + ".",
                List.of());
    }

    @POST
    @Path("resync")
    @RequiresRole(Role.OPERATOR)
    public Response resync(Form form) {
        Job resync = corrections.resync(form.text("entity"));
        return ConsoleResponses.done(
                PageLinks.job(resync.id()),
                "Job " + resync.id() + " reads the captured tables of " + resync.entity() + " again.",
                List.of());
    }

    @POST
    @Path("{stream}/pause")
    @RequiresRole(Role.OPERATOR)
    public Response pause(@RestPath long stream) throws InterruptedException {
        Job job = openStream(stream);
        return awaited(
                PageLinks.job(stream),
                corrections.pause(Objects.requireNonNull(job.entity()), job.importName()),
                "The stream is paused.");
    }

    @POST
    @Path("{stream}/resume")
    @RequiresRole(Role.OPERATOR)
    public Response resume(@RestPath long stream, Form form) throws InterruptedException {
        Job job = openStream(stream);
        Requests.Resume request = new Requests.Resume(form.flag("skip_lost"));
        return awaited(
                PageLinks.job(stream),
                corrections.resume(Objects.requireNonNull(job.entity()), job.importName(), request),
                "The stream is resumed.");
    }

    private Job openStream(long id) {
        Job job = jobs.find(id);
        if (job.kind() != Job.Kind.STREAM || job.state().ended()) {
            throw new Refusal("Job " + id + " is no stream, or its import was removed.");
        }
        return job;
    }

    private Response outcomeOf(Job job) {
        return ConsoleResponses.html(Templates.outcome(job, rejected.readableOf(job)));
    }

    /** Waits a while for a short job, and then leads to that page. */
    private Response awaited(String page, Job started, String notice) throws InterruptedException {
        Job job = jobs.await(started.id(), PATIENCE);
        if (job.state() == JobState.FAILED) {
            throw new Refusal(String.valueOf(job.error()));
        }
        if (job.state() == JobState.CANCELLED) {
            throw new Refusal("Job " + job.id() + " was cancelled.");
        }
        return ConsoleResponses.done(
                page,
                job.state().ended() ? notice : "That waits in the queue, as job " + job.id() + ".",
                job.warnings());
    }
}
