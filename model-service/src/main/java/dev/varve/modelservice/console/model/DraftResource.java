package dev.varve.modelservice.console.model;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.file.Declarations;
import dev.varve.model.file.ModelFile;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.authoring.ModelDrafts;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.protocol.api.Draft;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.Upload;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ways to begin an entity: blank, or from a file, a table or another entity. Each opens a draft in the panel, and saves
 * nothing.
 */
@Path("/model/drafts")
public class DraftResource {
    private final ModelVersions models;
    private final ModelDrafts drafts;
    private final Uploads uploads;

    DraftResource(ModelVersions models, ModelDrafts drafts, Uploads uploads) {
        this.models = models;
        this.drafts = drafts;
        this.uploads = uploads;
    }

    @POST
    @Path("blank")
    @RequiresRole(Role.ADMIN)
    public Response blank(Form form) {
        Model model = models.current();
        Entity entity = EntityEdits.details(EntityEdits.BLANK, form);
        if (model.entity(entity.slug()).isPresent()) {
            throw new Refusal("There is already an entity " + entity.slug() + ". Choose another title.");
        }
        return EntityPanel.of(model, new EntityDraft(entity, List.of(), List.of()), null)
                .answer();
    }

    /** The upload stays, so that the panel can offer to load it once the draft is saved. */
    @POST
    @Path("file")
    @RequiresRole(Role.ADMIN)
    public Response file(Form form) throws InterruptedException {
        return uploads.useAndKeep(
                form.number("file"), file -> open(drafts.ofFile(file, form.optional("source")), file));
    }

    @POST
    @Path("table")
    @RequiresRole(Role.ADMIN)
    public Response table(Form form) throws InterruptedException {
        return open(drafts.draft(new Requests.Init(null, form.text("source"), form.text("table"))), null);
    }

    @POST
    @Path("entity")
    @RequiresRole(Role.ADMIN)
    public Response entity(Form form) {
        return open(drafts.ofEntity(ModelDrafts.sourceOfEntities(models.current()), form.text("input")), null);
    }

    private Response open(Draft draft, @Nullable Upload upload) {
        Model model = models.current();
        Declarations read =
                Declarations.read(List.of(new ModelFile(draft.entity(), draft.yaml())), Map.of(), model.settings());
        return EntityPanel.of(model, new EntityDraft(read.entities().get(0), read.sources(), draft.notes()), upload)
                .answer();
    }
}
