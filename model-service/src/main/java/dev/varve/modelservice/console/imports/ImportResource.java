package dev.varve.modelservice.console.imports;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.authoring.ExpressionTrials;
import dev.varve.modelservice.authoring.SourcePreviews;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.console.SampleResults;
import dev.varve.modelservice.console.model.ModelSaver;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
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
    private final ModelVersions models;
    private final ModelSaver saves;
    private final SourcePreviews previews;
    private final ExpressionTrials evaluations;

    ImportResource(ModelVersions models, ModelSaver saves, SourcePreviews previews, ExpressionTrials evaluations) {
        this.models = models;
        this.saves = saves;
        this.previews = previews;
        this.evaluations = evaluations;
    }

    @CheckedTemplate(basePath = "console/imports")
    static class Templates {
        static native TemplateInstance editor(ImportEditor editor);

        static native TemplateInstance values(SampleResults trial);
    }

    @GET
    @Path("{entity}")
    @RequiresRole(Role.ADMIN)
    public Response open(@RestPath String entity, @RestQuery @Nullable String name) {
        Model model = models.current();
        return ConsoleResponses.html(
                Templates.editor(ImportEditor.open(model, ModelVersions.entity(model, entity), name)));
    }

    /** A button's action is a word, and after a colon the index of the part or property that it is for. */
    @POST
    @RequiresRole(Role.ADMIN)
    public Response act(Form form) throws InterruptedException {
        ImportEditor editor = ImportEditor.read(models.version(form.version()), form);
        String action = StringUtils.substringBefore(form.raw("action"), ':');
        int index = NumberUtils.toInt(StringUtils.substringAfter(form.raw("action"), ':'));
        if (action.equals("save")) {
            List<Source> added =
                    editor.model().sources().contains(editor.source()) ? List.of() : List.of(editor.source());
            return saves.save(
                    added,
                    List.of(editor.result()),
                    form.version(),
                    PageLinks.configuration(editor.entity().slug()));
        }
        List<ImportInput> parts = editor.parts();
        List<MappingRow> fillings = editor.fillings();
        return ConsoleResponses.html(Templates.editor(
                switch (action) {
                    case "source" ->
                        editor.withParts(
                                parts.stream().map(part -> part.with(null)).toList());
                    case "preview" -> editor.withParts(previewed(editor, form, index));
                    case "add-join" ->
                        editor.withParts(Stream.concat(parts.stream(), Stream.of(ImportInput.BLANK))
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
                                fillings.stream().map(MappingRow::cleared).toList());
                    default -> throw new NotFound("There is no such action.");
                }));
    }

    @POST
    @Path("values/{row}")
    @RequiresRole(Role.ADMIN)
    public Response values(@RestPath int row, Form form) throws InterruptedException {
        ImportEditor editor = ImportEditor.read(models.version(form.version()), form);
        MappingRow filling = item(editor.fillings(), row);
        if (filling.kind() != MappingRow.Kind.EXPRESSION) {
            return ConsoleResponses.html(Templates.values(editor.values(filling)));
        }
        return ConsoleResponses.html(
                Templates.values(SampleResults.of(evaluations, filling.value(), editor.joinedSample())));
    }

    private List<ImportInput> previewed(ImportEditor editor, Form form, int index) throws InterruptedException {
        List<ImportInput> parts = new ArrayList<>(editor.parts());
        String source = editor.model().sources().contains(editor.source())
                ? editor.source().name()
                : null;
        ImportInput part = item(parts, index);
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
            throw new NotFound("The form has no row " + index + ".");
        }
        return rows.get(index);
    }

    /** Maps each property that is still open to the column of its name: the primary one's, else a join's. */
    private static List<MappingRow> autoMapped(ImportEditor editor) {
        if (editor.parts().get(0).sample() == null) {
            throw new Refusal("Preview the source first, so that its columns are known.");
        }
        return editor.fillings().stream()
                .map(filling -> filling.kind() != MappingRow.Kind.UNMAPPED
                                || filling.property().expression() != null
                        ? filling
                        : editor.parts().stream()
                                .flatMap(part -> match(part, filling.property().name()))
                                .findFirst()
                                .map(column -> new MappingRow(filling.property(), MappingRow.Kind.COLUMN, column))
                                .orElse(filling))
                .toList();
    }

    private static Stream<String> match(ImportInput part, String property) {
        List<String> matches = DatabaseNames.matches(property, part.columns());
        return matches.size() == 1
                ? Stream.of(part.alias().isEmpty() ? matches.get(0) : part.alias() + "." + matches.get(0))
                : Stream.empty();
    }
}
