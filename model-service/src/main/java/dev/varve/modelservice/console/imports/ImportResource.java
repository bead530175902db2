package dev.varve.modelservice.console.imports;

import dev.varve.model.Model;
import dev.varve.model.Names;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.access.Needs;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.Answers;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.Links;
import dev.varve.modelservice.console.Trial;
import dev.varve.modelservice.console.model.Saves;
import dev.varve.modelservice.model.Missing;
import dev.varve.modelservice.model.Models;
import dev.varve.modelservice.trial.Evaluations;
import dev.varve.modelservice.trial.Previews;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.Query;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The editor of an import. Each of its buttons sends the whole form, and all but Save get it back changed. */
@Path("/model/imports")
public class ImportResource {
    private final Models models;
    private final Saves saves;
    private final Previews previews;
    private final Evaluations evaluations;

    ImportResource(Models models, Saves saves, Previews previews, Evaluations evaluations) {
        this.models = models;
        this.saves = saves;
        this.previews = previews;
        this.evaluations = evaluations;
    }

    @CheckedTemplate(basePath = "console/imports")
    static class Templates {
        static native TemplateInstance editor(Editor editor);

        static native TemplateInstance values(Trial trial);
    }

    @GET
    @Path("{entity}")
    @Needs(Role.ADMIN)
    public Response open(@RestPath String entity, @RestQuery @Nullable String name) {
        Model model = models.current();
        return Answers.html(Templates.editor(Editor.open(model, Models.entity(model, entity), name)));
    }

    /** A button's action is a word, and after a colon the index of the part or property that it is for. */
    @POST
    @Needs(Role.ADMIN)
    public Response act(Form form) throws InterruptedException {
        Editor editor = Editor.read(models.version(form.version()), form);
        String action = StringUtils.substringBefore(form.raw("action"), ':');
        int index = NumberUtils.toInt(StringUtils.substringAfter(form.raw("action"), ':'));
        if (action.equals("save")) {
            List<Source> added =
                    editor.model().sources().contains(editor.source()) ? List.of() : List.of(editor.source());
            return saves.save(
                    added,
                    List.of(editor.result()),
                    form.version(),
                    Links.configuration(editor.entity().slug()));
        }
        List<Part> parts = editor.parts();
        List<Filling> fillings = editor.fillings();
        return Answers.html(Templates.editor(
                switch (action) {
                    case "source" ->
                        editor.withParts(
                                parts.stream().map(part -> part.with(null)).toList());
                    case "preview" -> editor.withParts(previewed(editor, form, index));
                    case "add-join" ->
                        editor.withParts(Stream.concat(parts.stream(), Stream.of(Part.BLANK))
                                .toList());
                    case "remove-join" ->
                        editor.withParts(IntStream.range(0, parts.size())
                                .filter(at -> at == 0 || at != index)
                                .mapToObj(parts::get)
                                .toList());
                    case "clear-joins" -> editor.withParts(parts.subList(0, 1));
                    case "auto-map" -> editor.withFillings(autoMapped(editor));
                    case "remove-mapping" ->
                        editor.withFillings(IntStream.range(0, fillings.size())
                                .mapToObj(at -> at == index ? fillings.get(at).cleared() : fillings.get(at))
                                .toList());
                    case "clear-mappings" ->
                        editor.withFillings(
                                fillings.stream().map(Filling::cleared).toList());
                    default -> throw new Missing("There is no such action.");
                }));
    }

    @POST
    @Path("values/{row}")
    @Needs(Role.ADMIN)
    public Response values(@RestPath int row, Form form) throws InterruptedException {
        Editor editor = Editor.read(models.version(form.version()), form);
        Filling filling = item(editor.fillings(), row);
        if (filling.kind() != Filling.Kind.EXPRESSION) {
            return Answers.html(Templates.values(editor.values(filling)));
        }
        return Answers.html(Templates.values(Trial.of(evaluations, filling.value(), editor.joinedSample())));
    }

    private List<Part> previewed(Editor editor, Form form, int index) throws InterruptedException {
        List<Part> parts = new ArrayList<>(editor.parts());
        String source = editor.model().sources().contains(editor.source())
                ? editor.source().name()
                : null;
        Part part = item(parts, index);
        if (editor.files() ? !form.flag("file." + index) : part.from().isEmpty()) {
            throw new Refusal(editor.files() ? "Choose a file to preview." : "Name the table or topic to preview.");
        }
        Query.Sample sample = previews.of(
                new Requests.Preview(editor.files() ? form.number("file." + index) : null, source, part.from()));
        parts.set(index, part.with(sample));
        return parts;
    }

    private static <T> T item(List<T> rows, int index) {
        if (index < 0 || index >= rows.size()) {
            throw new Missing("The form has no row " + index + ".");
        }
        return rows.get(index);
    }

    /** Maps each property that is still open to the column of its name: the primary one's, else a join's. */
    private static List<Filling> autoMapped(Editor editor) {
        if (editor.parts().get(0).sample() == null) {
            throw new Refusal("Preview the source first, so that its columns are known.");
        }
        return editor.fillings().stream()
                .map(filling -> filling.kind() != Filling.Kind.UNMAPPED
                                || filling.property().expression() != null
                        ? filling
                        : editor.parts().stream()
                                .flatMap(part -> match(part, filling.property().name()))
                                .findFirst()
                                .map(column -> new Filling(filling.property(), Filling.Kind.COLUMN, column))
                                .orElse(filling))
                .toList();
    }

    private static Stream<String> match(Part part, String property) {
        List<String> matches = Names.matches(property, part.columns());
        return matches.size() == 1
                ? Stream.of(part.alias().isEmpty() ? matches.get(0) : part.alias() + "." + matches.get(0))
                : Stream.empty();
    }
}
