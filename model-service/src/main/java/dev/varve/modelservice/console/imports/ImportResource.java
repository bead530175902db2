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

/**
 * The import editor. Each button posts the whole form, and all but Save get the changed form back, so the server keeps
 * no state.
 */
@Path("/model/imports")
public class ImportResource {
    private final ModelVersions models;
    private final ModelSaver saver;
    private final SourcePreviews previews;
    private final ExpressionTrials trials;

    ImportResource(ModelVersions models, ModelSaver saver, SourcePreviews previews, ExpressionTrials trials) {
        this.models = models;
        this.saver = saver;
        this.previews = previews;
        this.trials = trials;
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

    /**
     * Handles a button. Its action is a word and, if it is for one input or property, that row's index: {@code
     * preview:1}.
     */
    @POST
    @RequiresRole(Role.ADMIN)
    public Response act(Form form) throws InterruptedException {
        ImportEditor editor = ImportEditor.read(models.version(form.version()), form);
        String action = StringUtils.substringBefore(form.raw("action"), ':');
        int index = NumberUtils.toInt(StringUtils.substringAfter(form.raw("action"), ':'));
        if (action.equals("save")) {
            List<Source> added =
                    editor.model().sources().contains(editor.source()) ? List.of() : List.of(editor.source());
            return saver.save(
                    added,
                    List.of(editor.result()),
                    form.version(),
                    PageLinks.configuration(editor.entity().slug()));
        }
        List<ImportInput> inputs = editor.inputs();
        List<MappingRow> mappingRows = editor.mappingRows();
        return ConsoleResponses.html(Templates.editor(
                switch (action) {
                    case "source" ->
                        editor.withInputs(
                                inputs.stream().map(input -> input.with(null)).toList());
                    case "preview" -> editor.withInputs(previewed(editor, form, index));
                    case "add-join" ->
                        editor.withInputs(Stream.concat(inputs.stream(), Stream.of(ImportInput.BLANK))
                                .toList());
                    case "remove-join" ->
                        editor.withInputs(IntStream.range(0, inputs.size())
                                .filter(at -> at == 0 || at != index)
                                .mapToObj(inputs::get)
                                .toList());
                    case "clear-joins" -> editor.withInputs(inputs.subList(0, 1));
                    case "auto-map" -> editor.withMappingRows(autoMapped(editor));
                    case "remove-mapping" ->
                        editor.withMappingRows(IntStream.range(0, mappingRows.size())
                                .mapToObj(
                                        at -> at == index ? mappingRows.get(at).cleared() : mappingRows.get(at))
                                .toList());
                    case "clear-mappings" ->
                        editor.withMappingRows(
                                mappingRows.stream().map(MappingRow::cleared).toList());
                    default -> throw new NotFound("There is no such action.");
                }));
    }

    @POST
    @Path("values/{row}")
    @RequiresRole(Role.ADMIN)
    public Response values(@RestPath int row, Form form) throws InterruptedException {
        ImportEditor editor = ImportEditor.read(models.version(form.version()), form);
        MappingRow mappingRow = item(editor.mappingRows(), row);
        if (mappingRow.kind() != MappingRow.Kind.EXPRESSION) {
            return ConsoleResponses.html(Templates.values(editor.values(mappingRow)));
        }
        return ConsoleResponses.html(
                Templates.values(SampleResults.of(trials, mappingRow.value(), editor.joinedSample())));
    }

    private List<ImportInput> previewed(ImportEditor editor, Form form, int index) throws InterruptedException {
        List<ImportInput> inputs = new ArrayList<>(editor.inputs());
        String source = editor.model().sources().contains(editor.source())
                ? editor.source().name()
                : null;
        ImportInput input = item(inputs, index);
        if (editor.files() ? !form.flag("file." + index) : input.from().isEmpty()) {
            throw new Refusal(editor.files() ? "Choose a file to preview." : "Name the table or topic to preview.");
        }
        Query.Sample sample = previews.of(
                new Requests.Preview(editor.files() ? form.number("file." + index) : null, source, input.from()));
        inputs.set(index, input.with(sample));
        return inputs;
    }

    private static <T> T item(List<T> rows, int index) {
        if (index < 0 || index >= rows.size()) {
            throw new NotFound("The form has no row " + index + ".");
        }
        return rows.get(index);
    }

    /** Maps each unmapped property to the column of its name: in the primary input if that has one, else in a join. */
    private static List<MappingRow> autoMapped(ImportEditor editor) {
        if (editor.inputs().get(0).sample() == null) {
            throw new Refusal("Preview the source first, so that its columns are known.");
        }
        return editor.mappingRows().stream()
                .map(mappingRow -> mappingRow.kind() != MappingRow.Kind.UNMAPPED
                                || mappingRow.property().expression() != null
                        ? mappingRow
                        : editor.inputs().stream()
                                .flatMap(input ->
                                        match(input, mappingRow.property().name()))
                                .findFirst()
                                .map(column -> new MappingRow(mappingRow.property(), MappingRow.Kind.COLUMN, column))
                                .orElse(mappingRow))
                .toList();
    }

    private static Stream<String> match(ImportInput input, String property) {
        List<String> matches = DatabaseNames.matches(property, input.columns());
        return matches.size() == 1
                ? Stream.of(input.alias().isEmpty() ? matches.get(0) : input.alias() + "." + matches.get(0))
                : Stream.empty();
    }
}
