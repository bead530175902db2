package dev.varve.modelservice.console.model;

import com.google.common.primitives.Ints;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.file.ModelWriter;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.model.ModelVersions;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Lists the sources, adds one with its usual settings, changes those for files, and removes one. */
@Path("/sources")
public class SourceResource {
    private final ModelVersions models;
    private final ModelSaver saver;

    SourceResource(ModelVersions models, ModelSaver saver) {
        this.models = models;
        this.saver = saver;
    }

    public record Listed(Source source, String settings, List<Entity> readers) {
        public Source.@Nullable Files files() {
            return source instanceof Source.Files files ? files : null;
        }
    }

    @CheckedTemplate(basePath = "console/model")
    static class Templates {
        static native TemplateInstance sources(int version, List<Listed> sources);
    }

    @GET
    @RequiresRole(Role.VIEWER)
    public Response list() {
        Model model = models.current();
        return ConsoleResponses.html(Templates.sources(
                model.version(),
                model.sources().stream().map(source -> listed(model, source)).toList()));
    }

    @POST
    @Path("database")
    @RequiresRole(Role.ADMIN)
    public Response addDatabase(Form form) throws InterruptedException {
        Source.Database.Engine engine = form.choice("engine", Source.Database.Engine.class);
        return add(
                form,
                new Source.Database(
                        form.text("name"),
                        engine,
                        form.text("host"),
                        form.flag("port") ? Ints.saturatedCast(form.number("port")) : engine.defaultPort(),
                        form.text("database"),
                        form.text("user"),
                        form.optional("secret"),
                        form.flag("tls") ? new Source.Tls(null, null, null) : null,
                        form.optional("timezone")));
    }

    @POST
    @Path("kafka")
    @RequiresRole(Role.ADMIN)
    public Response addTopics(Form form) throws InterruptedException {
        String registry = form.optional("registry");
        return add(
                form,
                new Source.Topics(
                        form.text("name"),
                        form.choice("format", Source.Topics.Format.class),
                        form.optional("bootstrap"),
                        registry == null ? null : new Source.Topics.Registry(registry, null, null),
                        null,
                        null,
                        form.optional("timezone")));
    }

    @POST
    @Path("files")
    @RequiresRole(Role.ADMIN)
    public Response addFiles(Form form) throws InterruptedException {
        return add(form, files(form, null));
    }

    @POST
    @Path("entities")
    @RequiresRole(Role.ADMIN)
    public Response addEntities(Form form) throws InterruptedException {
        return add(form, new Source.Entities(form.text("name")));
    }

    /** The dialog has no field for the null markers, so the source keeps its own. */
    @POST
    @Path("settings")
    @RequiresRole(Role.ADMIN)
    public Response changeFiles(Form form) throws InterruptedException {
        String name = form.text("name");
        if (!(models.version(form.version()).source(name).orElse(null) instanceof Source.Files saved)) {
            throw new Refusal("There is no source of files called " + name + ".");
        }
        return saver.save(List.of(files(form, saved.nullValues())), List.of(), form.version(), "/sources");
    }

    @POST
    @Path("remove")
    @RequiresRole(Role.ADMIN)
    public Response remove(Form form) throws InterruptedException {
        return saver.removeSource(form.raw("source"), form.version());
    }

    private Response add(Form form, Source source) throws InterruptedException {
        if (models.version(form.version()).source(source.name()).isPresent()) {
            throw new Refusal("There is already a source " + source.name() + ". Choose another name.");
        }
        return saver.save(List.of(source), List.of(), form.version(), "/sources");
    }

    private static Source.Files files(Form form, @Nullable List<String> nullValues) {
        // A tab or a space is a delimiter too, so white space alone is kept.
        String delimiter = form.raw("delimiter");
        return new Source.Files(
                form.text("name"),
                StringUtils.defaultIfEmpty(delimiter.isBlank() ? delimiter : delimiter.strip(), null),
                form.optional("decimal"),
                form.optional("dates"),
                form.optional("encoding"),
                form.optional("sheet"),
                nullValues,
                form.optional("timezone"));
    }

    private static Listed listed(Model model, Source source) {
        return new Listed(
                source,
                StringUtils.substringBeforeLast(StringUtils.substringAfter(ModelWriter.describe(source), "{"), "}"),
                model.entities().stream()
                        .filter(entity -> entity.imports().stream()
                                .anyMatch(anImport -> source.name().equals(anImport.source())))
                        .toList());
    }
}
