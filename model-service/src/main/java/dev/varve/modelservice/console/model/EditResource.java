package dev.varve.modelservice.console.model;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.access.Needs;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.Answers;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.Links;
import dev.varve.modelservice.console.Trial;
import dev.varve.modelservice.inspect.Staged;
import dev.varve.modelservice.model.Models;
import dev.varve.modelservice.trial.Evaluations;
import dev.varve.protocol.message.Query;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** The panel's forms. Each works on the entity as the page showed it, which may no longer be the current one. */
@Path("/model/edits")
public class EditResource {
    private static final int SAMPLE_ROWS = 5;

    private final Models models;
    private final Saves saves;
    private final Staged staged;
    private final Evaluations evaluations;

    EditResource(Models models, Saves saves, Staged staged, Evaluations evaluations) {
        this.models = models;
        this.saves = saves;
        this.staged = staged;
        this.evaluations = evaluations;
    }

    @CheckedTemplate(basePath = "console/model")
    static class Templates {
        static native TemplateInstance via(List<Property> keys, List<Property> properties);

        static native TemplateInstance trial(Trial trial);
    }

    /** An edit is saved at once, unless it is one of a draft or leaves the entity without a key. */
    @POST
    @Path("{edit}")
    @Needs(Role.ADMIN)
    public Response edit(@RestPath String edit, Form form) throws InterruptedException {
        Model model = models.version(form.version());
        Unsaved shown = Unsaved.shown(form, model);
        Unsaved edited = shown.with(EntityEdits.apply(edit, shown.entity(), form));
        if (form.flag(Unsaved.FIELD) || edited.entity().keys().isEmpty()) {
            return Panel.of(model, edited).answer();
        }
        return store(edited, model, form);
    }

    @POST
    @Path("save")
    @Needs(Role.ADMIN)
    public Response save(Form form) throws InterruptedException {
        Model model = models.version(form.version());
        Unsaved draft = Unsaved.shown(form, model);
        String slug = draft.entity().slug();
        if (draft.entity().id() == 0 && model.entity(slug).isPresent()) {
            throw new Refusal("There is already an entity " + slug + ". Give this one another title, under Actions.");
        }
        return store(draft, model, form);
    }

    @POST
    @Path("delete")
    @Needs(Role.ADMIN)
    public Response delete(Form form) throws InterruptedException {
        return saves.delete(form.text("entity"), form.version());
    }

    /** A choice of property for each key of the parent. */
    @POST
    @Path("via")
    @Needs(Role.ADMIN)
    public Response via(Form form) {
        Model model = models.version(form.version());
        List<Property> keys = model.entity(form.raw("parent")).map(Entity::keys).orElse(List.of());
        return Answers.html(
                Templates.via(keys, Unsaved.shown(form, model).entity().properties()));
    }

    /** Tries a property's expression on the first staged rows. */
    @POST
    @Path("trial")
    @Needs(Role.ADMIN)
    public Response trial(Form form) throws InterruptedException {
        Entity entity = Unsaved.shown(form, models.version(form.version())).entity();
        List<Map<String, @Nullable String>> rows = entity.id() == 0
                ? List.of()
                : staged.preview(entity.slug(), null, SAMPLE_ROWS).items();
        Query.Sample sample =
                Query.Sample.of(entity.properties().stream().map(Property::name).toList(), rows);
        return Answers.html(Templates.trial(Trial.of(evaluations, form.raw("expression"), sample)));
    }

    private Response store(Unsaved edited, Model model, Form form) throws InterruptedException {
        String slug = edited.entity().slug();
        String then = Links.entity(slug) + "?tab=" + Links.encode(form.raw("tab"));
        return saves.save(edited.sources(), List.of(edited.entity()), model.version(), then);
    }
}
