package dev.varve.modelservice.console.model;

import dev.varve.model.Model;
import dev.varve.model.Settings;
import dev.varve.model.file.ModelWriter;
import dev.varve.modelservice.access.Needs;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.Answers;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.Links;
import dev.varve.modelservice.model.Models;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The model, or one entity or source of it, as a file to edit. It reaches the settings that no form has. */
@Path("/model/yaml")
public class YamlResource {
    private final Models models;
    private final Saves saves;

    YamlResource(Models models, Saves saves) {
        this.models = models;
        this.saves = saves;
    }

    @CheckedTemplate(basePath = "console/model")
    static class Templates {
        static native TemplateInstance yaml(String subject, Saves.Edit edit);
    }

    @GET
    @Needs(Role.VIEWER)
    public Response show(@RestQuery @Nullable String entity, @RestQuery @Nullable String source) {
        Model model = models.current();
        if (entity != null) {
            Model part =
                    new Model(model.version(), 0, Settings.DEFAULT, List.of(), List.of(Models.entity(model, entity)));
            return page(part.entities().get(0).title(), part, Links.entity(entity));
        }
        if (source != null) {
            Model part =
                    new Model(model.version(), 0, Settings.DEFAULT, List.of(Models.source(model, source)), List.of());
            return page(source, part, "/sources");
        }
        return page("The model", model, "/model");
    }

    @POST
    @Path("plan")
    @Needs(Role.ADMIN)
    public Response plan(Form form) throws InterruptedException {
        return saves.review(edit(form));
    }

    /** The answer to every plan that the console shows. */
    @POST
    @Path("apply")
    @Needs(Role.ADMIN)
    public Response apply(Form form) throws InterruptedException {
        return saves.apply(edit(form), form.flag("force"));
    }

    private static Response page(String subject, Model part, String back) {
        return Answers.html(Templates.yaml(subject, new Saves.Edit(ModelWriter.write(part), part.version(), back)));
    }

    private static Saves.Edit edit(Form form) {
        return new Saves.Edit(form.raw("yaml"), form.version(), Answers.ownPath(form.raw("then")));
    }
}
