package dev.varve.modelservice.console.imports;

import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Source;
import dev.varve.modelservice.authoring.SourcePreviews;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.protocol.message.ImportPreview;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has the edited import previewed. What the editor knows to be wrong is left out, so that the rest can run. */
@Singleton
class ImportPreviews {
    private final ModelVersions models;
    private final SourcePreviews sources;

    ImportPreviews(ModelVersions models, SourcePreviews sources) {
        this.models = models;
        this.sources = sources;
    }

    /** The view's editor knows the columns that the preview has shown. */
    PreviewView of(ImportEditor editor) throws InterruptedException {
        PreviewView view = run(editor);
        // The columns may show that a text which was taken for an expression is a name, or that a name holds a comma.
        return view.editor().draft().equals(editor.draft()) ? view : run(view.editor());
    }

    private PreviewView run(ImportEditor editor) throws InterruptedException {
        List<ImportProblem> problems = ImportProblems.of(editor);
        ImportPreview preview = ImportPreview.NONE;
        if (editor.hasPreview()) {
            List<@Nullable Long> uploads = new ArrayList<>();
            editor.inputs().forEach(input -> uploads.add(input.upload()));
            preview = sources.ofImport(editor.entity(), runnable(editor, problems), currentSource(editor), uploads);
        }
        List<ImportInput> inputs = new ArrayList<>();
        for (ImportInput input : editor.inputs()) {
            int side = inputs.size();
            inputs.add(input.withColumns(
                    side < preview.inputs().size() ? preview.inputs().get(side).columns() : List.of()));
        }
        return new PreviewView(editor.withInputs(inputs), problems, preview);
    }

    /** The source's settings may have been mended since the editor was opened, and a load would go by today's. */
    private Source currentSource(ImportEditor editor) {
        Source opened = editor.source();
        return models.current()
                .source(opened.name())
                .filter(source -> source.keyword().equals(opened.keyword()))
                .orElse(opened);
    }

    /** The import without its faulty mappings and filter. A faulty join has no columns, which makes it an unfinished one. */
    private static Import runnable(ImportEditor editor, List<ImportProblem> problems) {
        Import draft = editor.draft();
        Map<String, Mapping> mappings = new LinkedHashMap<>(draft.mappings());
        List<String> omit = new ArrayList<>(draft.omit());
        List<Import.Join> joins = new ArrayList<>(draft.joins());
        for (ImportProblem problem : problems) {
            String property = problem.property();
            Integer side = problem.side();
            if (property != null) {
                mappings.remove(property);
                omit.add(property);
            } else if (side != null && side > 0) {
                Import.Join join = joins.get(side - 1);
                joins.set(side - 1, join.withColumns(List.of(), List.of()));
            }
        }
        String where = problems.stream().anyMatch(ImportProblem::ofFilter) ? null : draft.where();
        return draft.withWhere(where).withMappings(mappings, omit).withJoins(joins, draft.time(), draft.deduplicate());
    }
}
