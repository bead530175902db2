package dev.varve.modelservice.console.imports;

import static dev.varve.modelservice.console.imports.ImportControls.quoted;

import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.validation.Finding;
import dev.varve.model.validation.ModelValidator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds what is wrong with the edited import, and names the control of each problem. The model's own validation finds
 * them, apart from the empty fields and the backticks that reading a model file would refuse.
 */
final class ImportProblems {
    private final ImportEditor editor;
    private final List<ImportProblem> problems = new ArrayList<>();

    /** The places, as in a {@link Finding}, of which nothing more need be said. */
    private final List<List<String>> settled = new ArrayList<>();

    private ImportProblems(ImportEditor editor) {
        this.editor = editor;
    }

    static List<ImportProblem> of(ImportEditor editor) {
        ImportProblems found = new ImportProblems(editor);
        found.checkFields();
        found.validate();
        return found.problems;
    }

    private void checkFields() {
        requireText(editor.name(), "name");
        for (int side = 0; side < editor.inputs().size(); side++) {
            ImportInput input = editor.inputs().get(side);
            if (side == 0) {
                requireText(input.from(), "from");
            } else {
                String join = Integer.toString(side - 1);
                requireText(input.from(), "joins", join, "from");
                requireText(input.alias(), "joins", join, "as");
                requireText(input.left(), "joins", join, "left");
                requireText(input.right(), "joins", join, "right");
            }
        }
        for (MappingRow row : editor.mappingRows()) {
            List<String> place = List.of("mappings", row.property().name());
            if (row.isTyped() && row.value().isBlank()) {
                settle(place, "it is empty. Fill it in, or remove it.");
            } else if (row.kind() == MappingRow.Kind.COLUMN && Mapping.Column.hasBackticks(row.value())) {
                settle(place, "a column's name has no backticks. Remove them, or choose \"by an expression\".");
            }
        }
        if (!editor.readsEntities()
                && Mapping.Column.hasBackticks(editor.options().time())) {
            settle(List.of("time"), "it takes a column's name, without backticks.");
        }
    }

    private void requireText(String typed, String... place) {
        if (typed.isEmpty()) {
            settle(List.of(place), "fill it in.");
        }
    }

    private void settle(List<String> place, String message) {
        settled.add(place);
        add(place, message);
    }

    private void validate() {
        Model model = editor.model();
        Import draft = withoutUnchosenJoins(editor.draft());
        List<Import> imports = Stream.concat(
                        editor.entity().imports().stream()
                                .filter(other -> other.source() != null && !other.equals(editor.saved())),
                        Stream.of(draft))
                .toList();
        Model withSource = new Model(
                model.version(), model.lastId(), model.settings(), editor.sources(), model.entities(), model.mirrors());
        ModelValidator.checkImport(
                        withSource, editor.entity().withImports(imports), imports.size() - 1, editor.readAliases())
                .stream()
                .filter(finding ->
                        !finding.warning() && settled.stream().noneMatch(place -> overlap(place, finding.path())))
                .forEach(finding -> add(finding.path(), finding.message()));
    }

    /** Validation checks no column while an input is unknown, so a join that has no entity yet would hide other problems. */
    private Import withoutUnchosenJoins(Import draft) {
        List<Import.Join> chosen =
                draft.joins().stream().takeWhile(join -> !join.from().isEmpty()).toList();
        return editor.readsEntities() ? draft.withJoins(chosen, null, null) : draft;
    }

    /** Whether one place lies within the other, in the same field, join or mapping. */
    private static boolean overlap(List<String> field, List<String> found) {
        int common = Math.min(field.size(), found.size());
        return common >= Math.min(2, field.size()) && field.subList(0, common).equals(found.subList(0, common));
    }

    private void add(List<String> place, String message) {
        String part = place.isEmpty() ? "" : place.get(0);
        if (part.equals("joins")) {
            int side = Integer.parseInt(place.get(1)) + 1;
            String field = place.size() > 2 ? place.get(2) : "";
            String control = ImportControls.join(side) + (field.isEmpty() ? "" : ", " + label(field));
            boolean ofName = field.equals("from") && editor.files();
            problems.add(new ImportProblem(control, message, ofName ? null : side, null, ofName));
        } else if (part.equals("mappings") && place.size() > 1) {
            problems.add(new ImportProblem(ImportControls.mapping(place.get(1)), message, null, place.get(1), false));
        } else if (part.equals("from") && !editor.files()) {
            problems.add(new ImportProblem(label(part), message, 0, null, false));
        } else {
            problems.add(
                    new ImportProblem(label(part), message, null, null, part.equals("name") || part.equals("from")));
        }
    }

    /** The label of the control for a key of the model file. */
    private String label(String key) {
        return switch (key) {
            case "name" -> quoted(ImportControls.NAME);
            case "source" -> quoted("Source");
            case "from" -> quoted(editor.noun());
            case "as" -> quoted(ImportControls.ALIAS);
            case "left" -> quoted(ImportControls.LEFT);
            case "right" -> quoted(ImportControls.RIGHT);
            case "where" -> quoted(ImportControls.FILTER);
            case "type" -> quoted(ImportControls.PARTNERLESS);
            case "time" -> quoted(ImportControls.TIME);
            case "mode" -> quoted("Mode");
            case "mappings" -> "Mappings";
            case "omit" -> "Mappings, " + quoted("not by this import");
            default -> "Under " + quoted("Edit as YAML");
        };
    }
}
