package dev.varve.modelservice.http;

import dev.varve.model.error.Refusal;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.job.CorrectionJobs;
import dev.varve.modelservice.job.JobCancellation;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.JobTraceStore;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.modelservice.wait.Waits;
import dev.varve.protocol.api.ApiLimits;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.JobFilter;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.api.Trace;
import dev.varve.protocol.api.WaitStatus;
import dev.varve.protocol.message.Upload;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** The API's routes for jobs, waits and uploads. */
@Path("/api")
@Tag(name = "Queue")
@Consumes(MediaType.APPLICATION_JSON)
public class QueueResource {
    private final JobQueue jobs;
    private final JobCancellation cancellation;
    private final CorrectionJobs corrections;
    private final Waits waits;
    private final Uploads uploads;
    private final JobTraceStore traces;

    QueueResource(
            JobQueue jobs,
            JobCancellation cancellation,
            CorrectionJobs corrections,
            Waits waits,
            Uploads uploads,
            JobTraceStore traces) {
        this.traces = traces;
        this.jobs = jobs;
        this.cancellation = cancellation;
        this.corrections = corrections;
        this.waits = waits;
        this.uploads = uploads;
    }

    @GET
    @Path("jobs")
    @Operation(summary = "Jobs, newest first")
    @RequiresRole(Role.VIEWER)
    public RestResponse<List<Job>> jobs(
            @Context UriInfo request,
            @RestQuery @Nullable String entity,
            @RestQuery @Nullable String kind,
            @RestQuery @Nullable String state,
            @RestQuery boolean open,
            @RestQuery @Nullable Long after,
            @RestQuery @Nullable Integer limit) {
        return PagedResponses.answer(
                jobs.list(JobFilter.of(entity, kind, state, open), after, ApiLimits.page(limit)), request);
    }

    @GET
    @Path("jobs/{id}")
    @Operation(summary = "A job, as soon as it has ended or wait_ms have passed")
    @RequiresRole(Role.VIEWER)
    public Job job(@RestPath long id, @RestQuery("wait_ms") long waitMs) throws InterruptedException {
        return jobs.await(id, Duration.ofMillis(waitMs));
    }

    @GET
    @Path("jobs/{id}/trace")
    @Operation(
            summary = "The steps that a job took, or how many events a stream loaded in each minute of the last hour")
    @RequiresRole(Role.VIEWER)
    public Trace trace(@RestPath long id) {
        return traces.of(jobs.find(id).id());
    }

    @POST
    @Path("jobs/{id}/cancel")
    @Operation(summary = "Ends a job that has not committed, as if it had never run")
    @RequiresRole(Role.OPERATOR)
    public Job cancel(@RestPath long id) throws InterruptedException {
        return cancellation.cancel(id);
    }

    @POST
    @Path("jobs/{id}/undo")
    @Operation(summary = "Starts the job that takes a file's job out of history")
    @RequiresRole(Role.OPERATOR)
    public Job undo(@RestPath long id, Requests.Undo request) {
        return corrections.undo(id, request);
    }

    @POST
    @Path("wait")
    @Operation(summary = "Waits until jobs and events are loaded; send the horizon back while any is pending")
    @RequiresRole(Role.VIEWER)
    public WaitStatus await(Requests.Wait request) throws InterruptedException {
        return waits.await(request);
    }

    @POST
    @Path("uploads")
    @Consumes(MediaType.APPLICATION_OCTET_STREAM)
    @Operation(summary = "Stores a file for one later request")
    @RequiresRole(Role.OPERATOR)
    public Upload upload(
            @RestQuery @Nullable String name,
            @Parameter(hidden = true) @RestHeader(HttpHeaders.CONTENT_LENGTH) long bytes,
            @Nullable InputStream content) {
        if (name == null || name.isBlank()) {
            throw new Refusal("An upload needs the file's name, as in /api/uploads?name=customers.csv.");
        }
        return uploads.store(name, bytes, content);
    }
}
