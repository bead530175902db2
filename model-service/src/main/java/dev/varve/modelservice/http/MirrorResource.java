package dev.varve.modelservice.http;

import dev.varve.model.Keywords;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.apply.ModelApplier;
import dev.varve.modelservice.mirror.MirrorInspection;
import dev.varve.modelservice.mirror.MirrorProgress;
import dev.varve.modelservice.mirror.MirrorProgressStore;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.protocol.api.MirrorCheckStatus;
import dev.varve.protocol.api.MirrorReport;
import dev.varve.protocol.api.MirrorStatements;
import dev.varve.protocol.api.PlanReport;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.MirrorRequest;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;

/** The API's routes that list, check, register and remove mirrors. */
@Path("/api/mirrors")
@Tag(name = "Mirrors")
@Consumes(MediaType.APPLICATION_JSON)
public class MirrorResource {
    private final ModelVersions models;
    private final ModelApplier applier;
    private final MirrorProgressStore progress;
    private final MirrorInspection inspection;

    MirrorResource(
            ModelVersions models, ModelApplier applier, MirrorProgressStore progress, MirrorInspection inspection) {
        this.models = models;
        this.applier = applier;
        this.progress = progress;
        this.inspection = inspection;
    }

    @GET
    @Operation(summary = "All mirrors, with the state and lag of each entity's copy")
    @RequiresRole(Role.VIEWER)
    public List<MirrorReport> list() {
        return progress.read(models.current()).stream()
                .map(MirrorProgress::toApi)
                .toList();
    }

    @POST
    @Path("{mirror}/check")
    @Operation(summary = "Compares a mirror with the tables; send the id back until the answer has none")
    @RequiresRole(Role.OPERATOR)
    public MirrorCheckStatus check(@RestPath String mirror, Requests.CheckMirror request) throws InterruptedException {
        return inspection.check(models.current(), mirror, request);
    }

    @GET
    @Path("{mirror}/sql")
    @Operation(summary = "The SQL that registers a Delta mirror's tables on databricks, fabric or snowflake")
    @RequiresRole(Role.VIEWER)
    public MirrorStatements sql(@RestPath String mirror, @RestQuery @DefaultValue("") String platform)
            throws InterruptedException {
        return inspection.statements(
                models.current(), mirror, Keywords.choice("platform", platform, MirrorRequest.Platform.class));
    }

    @DELETE
    @Path("{mirror}")
    @Operation(summary = "Starts the job that takes a mirror out of the model; 409 while the model is changing")
    @RequiresRole(Role.ADMIN)
    public PlanReport remove(@RestPath String mirror) throws InterruptedException {
        return applier.removeMirror(mirror, null);
    }
}
