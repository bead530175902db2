package dev.varve.modelservice.http;

import dev.varve.model.Entity;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.apply.ModelApplier;
import dev.varve.modelservice.job.CorrectionJobs;
import dev.varve.modelservice.job.FileJobs;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.PlanReport;
import dev.varve.protocol.api.Requests;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The API's routes that list entities, and start jobs on one. */
@Path("/api/entities")
@Tag(name = "Entities")
@Consumes(MediaType.APPLICATION_JSON)
public class EntityResource {
    private final ModelVersions models;
    private final ModelApplier applier;
    private final FileJobs fileJobs;
    private final CorrectionJobs corrections;

    EntityResource(ModelVersions models, ModelApplier applier, FileJobs fileJobs, CorrectionJobs corrections) {
        this.models = models;
        this.applier = applier;
        this.fileJobs = fileJobs;
        this.corrections = corrections;
    }

    @GET
    @Operation(summary = "The slugs of all entities")
    @RequiresRole(Role.VIEWER)
    public List<String> slugs() {
        return models.current().entities().stream().map(Entity::slug).toList();
    }

    @DELETE
    @Path("{entity}")
    @Operation(summary = "Starts the job that deletes an entity with its history; 409 while the model is changing")
    @RequiresRole(Role.ADMIN)
    public PlanReport delete(@RestPath String entity, @RestQuery boolean force, @RestQuery @Nullable Integer base)
            throws InterruptedException {
        return applier.delete(entity, force, base);
    }

    @POST
    @Path("{entity}/preflight")
    @Operation(summary = "Refuses what a load would refuse, before its files are uploaded")
    @RequiresRole(Role.OPERATOR)
    public void preflight(@RestPath String entity, Requests.Preflight request) {
        fileJobs.preflight(entity, request);
    }

    @POST
    @Path("{entity}/load")
    @Operation(summary = "Starts the job that loads an upload")
    @RequiresRole(Role.OPERATOR)
    public Job load(@RestPath String entity, Requests.Load request) {
        return fileJobs.load(entity, request);
    }

    @POST
    @Path("{entity}/adopt")
    @Operation(summary = "Starts the job that takes over another tool's history table")
    @RequiresRole(Role.OPERATOR)
    public Job adopt(@RestPath String entity, Requests.Adopt request) {
        return fileJobs.adopt(entity, request);
    }

    @POST
    @Path("{entity}/correct")
    @Operation(summary = "Starts the job that gives a key other values for a period")
    @RequiresRole(Role.OPERATOR)
    public Job correct(@RestPath String entity, Requests.Correct request) {
        return corrections.correct(entity, request);
    }

    @POST
    @Path("{entity}/forget")
    @Operation(summary = "Starts the job that erases a key")
    @RequiresRole(Role.ADMIN)
    public Job forget(@RestPath String entity, Requests.Forget request) {
        return corrections.forget(entity, request);
    }

    @POST
    @Path("{entity}/check")
    @Operation(summary = "Starts the job that compares the table with staging")
    @RequiresRole(Role.OPERATOR)
    public Job check(@RestPath String entity, Requests.Check request) {
        return corrections.check(entity, request);
    }

    @POST
    @Path("{entity}/retry")
    @Operation(summary = "Starts the job that sends rejected events through today's model")
    @RequiresRole(Role.OPERATOR)
    public Job retry(@RestPath String entity, Requests.Retry request) {
        return corrections.retry(entity, request);
    }

    @POST
    @Path("{entity}/reprocess")
    @Operation(summary = "Starts the job that reads the entity's topics again")
    @RequiresRole(Role.OPERATOR)
    public Job reprocess(@RestPath String entity, Requests.Reprocess request) {
        return corrections.reprocess(entity, request);
    }

    @POST
    @Path("{entity}/resync")
    @Operation(summary = "Starts the job that reads the entity's captured tables again, and mends what differs")
    @RequiresRole(Role.OPERATOR)
    public Job resync(@RestPath String entity) {
        return corrections.resync(entity);
    }

    @POST
    @Path("{entity}/pause")
    @Operation(summary = "Starts the job that pauses the entity's streams, or that of one import")
    @RequiresRole(Role.OPERATOR)
    public Job pause(@RestPath String entity, @RestQuery("import") @Nullable String importName) {
        return corrections.pause(entity, importName);
    }

    @POST
    @Path("{entity}/resume")
    @Operation(summary = "Starts the job that lets the entity's streams go on, or that of one import")
    @RequiresRole(Role.OPERATOR)
    public Job resume(
            @RestPath String entity, @RestQuery("import") @Nullable String importName, Requests.Resume request) {
        return corrections.resume(entity, importName, request);
    }
}
