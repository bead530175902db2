package dev.varve.modelservice.http;

import dev.varve.model.Model;
import dev.varve.model.file.ModelWriter;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.apply.ModelApplier;
import dev.varve.modelservice.authoring.ModelDrafts;
import dev.varve.modelservice.authoring.SourcePreviews;
import dev.varve.modelservice.job.FileJobs;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.protocol.api.Draft;
import dev.varve.protocol.api.FileImport;
import dev.varve.protocol.api.ModelText;
import dev.varve.protocol.api.PlanReport;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.Query;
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

/** The API's routes that export, plan, apply and draft the model. */
@Path("/api/model")
@Tag(name = "Model")
@Consumes(MediaType.APPLICATION_JSON)
public class ModelResource {
    private final ModelVersions models;
    private final ModelApplier applier;
    private final ModelDrafts drafts;
    private final FileJobs fileJobs;
    private final SourcePreviews previews;

    ModelResource(
            ModelVersions models,
            ModelApplier applier,
            ModelDrafts drafts,
            FileJobs fileJobs,
            SourcePreviews previews) {
        this.previews = previews;
        this.models = models;
        this.applier = applier;
        this.drafts = drafts;
        this.fileJobs = fileJobs;
    }

    @GET
    @Operation(summary = "The current model, or an earlier version, as a model file")
    @RequiresRole(Role.VIEWER)
    public ModelText export(@RestQuery @Nullable Integer version) {
        Model model = version == null ? models.current() : models.version(version);
        return new ModelText(model.version(), models.author(model), ModelWriter.write(model));
    }

    @POST
    @Path("plan")
    @Operation(summary = "What applying model files would change")
    @RequiresRole(Role.ADMIN)
    public PlanReport plan(Requests.Apply request) throws InterruptedException {
        return applier.plan(request);
    }

    @POST
    @Path("apply")
    @Operation(summary = "Starts the job that applies model files; 409 while another does")
    @RequiresRole(Role.ADMIN)
    public PlanReport apply(Requests.Apply request) throws InterruptedException {
        return applier.apply(request);
    }

    @DELETE
    @Path("sources/{source}")
    @Operation(summary = "Starts the job that takes a source out of the model; 409 while the model is changing")
    @RequiresRole(Role.ADMIN)
    public PlanReport removeSource(@RestPath String source) throws InterruptedException {
        return applier.removeSource(source, null);
    }

    @POST
    @Path("init")
    @Operation(summary = "Writes a model file for an upload or a source's table")
    @RequiresRole(Role.ADMIN)
    public Draft init(Requests.Init request) throws InterruptedException {
        return drafts.draft(request);
    }

    @POST
    @Path("preview")
    @Operation(summary = "Some rows of an upload, or of a source's table, topic or entity")
    @RequiresRole(Role.ADMIN)
    public Query.Sample preview(Requests.Preview request) throws InterruptedException {
        return previews.of(request);
    }

    @GET
    @Path("file-imports")
    @Operation(summary = "All imports that read files, parents first")
    @RequiresRole(Role.VIEWER)
    public List<FileImport> fileImports() {
        return fileJobs.fileImports();
    }
}
