package dev.varve.modelservice.console.model;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueType;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.authoring.ExpressionTrials;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.console.SampleResults;
import dev.varve.modelservice.inspect.StagedRows;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.protocol.message.Query;
import dev.varve.protocol.message.Upload;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/**
 * Handles the forms of the entity panel. Each edits the entity as of the model version that the page showed, which may
 * no longer be the current one.
 */
@Path("/model/edits")
public class EditResource {
    private static final int SAMPLE_ROWS = 5;

    private final ModelVersions models;
    private final ModelSaver saver;
    private final StagedRows staged;
    private final ExpressionTrials trials;
    private final Uploads uploads;

    EditResource(ModelVersions models, ModelSaver saver, StagedRows staged, ExpressionTrials trials, Uploads uploads) {
        this.models = models;
        this.saver = saver;
        this.staged = staged;
        this.trials = trials;
        this.uploads = uploads;
    }

    @CheckedTemplate(basePath = "console/model")
    static class Templates {
        static native TemplateInstance via(List<Property> keys, List<Property> properties);

        static native TemplateInstance trial(SampleResults trial);
    }

    /**
     * Saves the edit at once. If the entity is a draft, or is left without a key, the panel shows it as a draft
     * instead.
     */
    @POST
    @Path("{edit}")
    @RequiresRole(Role.ADMIN)
    public Response edit(@RestPath String edit, Form form) throws InterruptedException {
        Model model = models.version(form.version());
        EntityDraft shown = EntityDraft.shown(form, model);
        EntityDraft edited = shown.with(EntityEdits.apply(edit, shown.entity(), form));
        if (form.flag(EntityDraft.FIELD) || edited.entity().keys().isEmpty()) {
            return EntityPanel.of(model, edited, upload(form)).answer();
        }
        return store(edited, model, form);
    }

    @POST
    @Path("save")
    @RequiresRole(Role.ADMIN)
    public Response save(Form form) throws InterruptedException {
        Model model = models.version(form.version());
        EntityDraft draft = EntityDraft.shown(form, model);
        String slug = draft.entity().slug();
        if (draft.entity().id() == 0 && model.entity(slug).isPresent()) {
            throw new Refusal("There is already an entity " + slug + ". Give this one another title, under Actions.");
        }
        return store(draft, model, form);
    }

    @POST
    @Path("delete")
    @RequiresRole(Role.ADMIN)
    public Response delete(Form form) throws InterruptedException {
        return saver.delete(form.text("entity"), form.version());
    }

    /**
     * The fields for a new relationship: for each key property of the parent, a choice among this entity's properties.
     */
    @POST
    @Path("via")
    @RequiresRole(Role.ADMIN)
    public Response via(Form form) {
        Model model = models.version(form.version());
        List<Property> keys = model.entity(form.raw("parent")).map(Entity::keys).orElse(List.of());
        return ConsoleResponses.html(
                Templates.via(keys, EntityDraft.shown(form, model).entity().properties()));
    }

    /** Tries a property's expression on the first staged rows. */
    @POST
    @Path("trial")
    @RequiresRole(Role.ADMIN)
    public Response trial(Form form) throws InterruptedException {
        Entity entity = EntityDraft.shown(form, models.version(form.version())).entity();
        List<Map<String, @Nullable String>> rows = entity.id() == 0
                ? List.of()
                : staged.preview(entity.slug(), null, SAMPLE_ROWS).items();
        Query.Sample sample =
                Query.Sample.of(entity.properties().stream().map(Property::name).toList(), rows);
        ValueType type = form.flag("type") ? form.choice("type", ValueType.class) : ValueType.TEXT;
        return ConsoleResponses.html(Templates.trial(SampleResults.of(
                trials, form.raw("expression"), sample, ExpressionTrials.Types.ofDerived(entity, type))));
    }

    private Response store(EntityDraft edited, Model model, Form form) throws InterruptedException {
        String slug = edited.entity().slug();
        Upload upload = upload(form);
        String then = PageLinks.entity(slug) + "?tab=" + PageLinks.encode(form.raw("tab"))
                + (upload == null ? "" : "&upload=" + upload.id());
        List<Entity> entities =
                KeyRetype.withChildren(model, ReaderEdits.withUnreadableOmitted(model, edited.entity()));
        return saver.save(edited.sources(), ReaderEdits.withRenamesPassedOn(model, entities), model.version(), then);
    }

    private @Nullable Upload upload(Form form) {
        return form.flag("upload") ? uploads.unused(form.number("upload")).orElse(null) : null;
    }
}
