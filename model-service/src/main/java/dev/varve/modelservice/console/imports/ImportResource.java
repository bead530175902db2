package dev.varve.modelservice.console.imports;

import com.google.common.collect.Sets;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.console.model.ModelSaver;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import dev.varve.modelservice.queue.Uploads;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/**
 * The import editor. Each button posts the whole form, and all but Save get the changed form back. The server keeps only
 * the previewed files. The page asks for the preview by itself, whenever the form has changed.
 */
@Path("/model/imports")
public class ImportResource {
    private final ModelVersions models;
    private final ModelSaver saver;
    private final ImportPreviews previews;
    private final Uploads uploads;

    ImportResource(ModelVersions models, ModelSaver saver, ImportPreviews previews, Uploads uploads) {
        this.models = models;
        this.saver = saver;
        this.previews = previews;
        this.uploads = uploads;
    }

    @CheckedTemplate(basePath = "console/imports")
    static class Templates {
        /** {@code sameInputs} lets the page keep what it shows of each input, until the next preview has come. */
        static native TemplateInstance editor(ImportEditor editor, boolean sameInputs);

        static native TemplateInstance preview(ImportEditor editor, PreviewView view, PreviewResult result);
    }

    @GET
    @Path("{entity}")
    @RequiresRole(Role.ADMIN)
    public Response open(@RestPath String entity, @RestQuery @Nullable String name) {
        Model model = models.current();
        return ConsoleResponses.html(
                Templates.editor(ImportEditor.open(model, ModelVersions.entity(model, entity), name), false));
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
            return save(editor, form.version());
        }
        List<ImportInput> inputs = editor.inputs();
        List<MappingRow> mappingRows = editor.mappingRows();
        ImportEditor changed = switch (action) {
            case "source" -> editor.withOtherSource();
            case "preview" -> previewing(editor, form, index);
            case "entity" -> withChosenEntity(editor, index);
            case "add-join" ->
                editor.withInputs(Stream.concat(inputs.stream(), Stream.of(ImportInput.BLANK))
                        .toList());
            case "remove-join" ->
                editor.withInputs(IntStream.range(0, inputs.size())
                        .filter(at -> at == 0 || at != index)
                        .mapToObj(inputs::get)
                        .toList());
            case "clear-joins" -> editor.withInputs(inputs.subList(0, 1));
            case "auto-map" ->
                AutoMapping.of(
                        editor.readsEntities() ? editor : previews.of(editor).editor());
            case "remove-mapping" ->
                editor.withMappingRows(IntStream.range(0, mappingRows.size())
                        .mapToObj(at -> at == index ? mappingRows.get(at).cleared() : mappingRows.get(at))
                        .toList());
            case "clear-mappings" ->
                editor.withMappingRows(
                        mappingRows.stream().map(MappingRow::cleared).toList());
            default -> throw new NotFound("There is no such action.");
        };
        discard(Sets.difference(editor.uploads(), changed.uploads()));
        return ConsoleResponses.html(Templates.editor(changed, changed.inputs().size() >= inputs.size()));
    }

    /** The parts of the page that show the preview of the form as it is. */
    @POST
    @Path("preview")
    @RequiresRole(Role.ADMIN)
    public Response preview(Form form) throws InterruptedException {
        PreviewView view = previews.of(ImportEditor.read(models.version(form.version()), form));
        return ConsoleResponses.html(Templates.preview(view.editor(), view, view.result()));
    }

    /** The page is left, by Save or in any other way, so its files are no longer needed. */
    @POST
    @Path("close")
    @RequiresRole(Role.ADMIN)
    public Response close(Form form) {
        discard(form.all("upload").stream().map(NumberUtils::toLong).collect(Collectors.toSet()));
        return Response.noContent().build();
    }

    private Response save(ImportEditor editor, int version) throws InterruptedException {
        List<ImportProblem> problems = ImportProblems.of(editor);
        if (!problems.isEmpty()) {
            throw new Refusal(problems.stream().map(ImportProblem::sentence).collect(Collectors.joining("\n")));
        }
        List<Source> added = editor.model().sources().contains(editor.source()) ? List.of() : List.of(editor.source());
        return saver.save(
                added,
                List.of(editor.result()),
                version,
                PageLinks.configuration(editor.entity().slug()));
    }

    private void discard(Set<Long> files) {
        if (!files.isEmpty()) {
            uploads.discard(files);
        }
    }

    private static void requireRow(ImportEditor editor, int index) {
        if (index < 0 || index >= editor.inputs().size()) {
            throw new NotFound("The form has no row " + index + ".");
        }
    }

    private static ImportEditor withChosenEntity(ImportEditor editor, int index) {
        requireRow(editor, index);
        List<ImportInput> inputs = new ArrayList<>(editor.inputs());
        if (index > 0) {
            inputs.set(index, JoinGuess.of(editor, index));
        }
        return editor.withInputs(inputs);
    }

    private ImportEditor previewing(ImportEditor editor, Form form, int index) {
        List<ImportInput> inputs = new ArrayList<>(editor.inputs());
        requireRow(editor, index);
        if (!editor.files()) {
            if (inputs.get(index).from().isEmpty()) {
                throw new Refusal("Fill in " + ImportControls.quoted(editor.noun()) + " to preview it.");
            }
            return editor.withStreamPreview();
        }
        if (!form.flag("file." + index)) {
            throw new Refusal("Choose a file to preview.");
        }
        long file = form.number("file." + index);
        uploads.keepForPreviews(file);
        inputs.set(index, inputs.get(index).withUpload(file));
        return editor.withInputs(inputs);
    }
}
