package dev.varve.modelservice.console.imports;

import static dev.varve.modelservice.console.imports.ImportControls.quoted;

import dev.varve.model.ColumnUse;
import dev.varve.model.Import;
import dev.varve.model.value.ValueText;
import dev.varve.modelservice.console.ValueGrid;
import dev.varve.protocol.message.ImportPreview;
import dev.varve.protocol.message.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What the import editor shows of a preview: under each input, beside each mapping, and as its {@link PreviewResult}. */
public final class PreviewView {
    private final ImportEditor editor;
    private final List<ImportProblem> problems;
    private final ImportPreview preview;

    /** {@code grid} has the input's first rows. */
    public record InputView(@Nullable ValueGrid grid, List<String> mistakes, List<String> notes) {}

    /** {@code note} stands in for values that there are none of. */
    public record MappingView(
            MappingRow.Kind kind,
            List<PreviewValue> values,
            List<String> mistakes,
            @Nullable String note) {}

    PreviewView(ImportEditor editor, List<ImportProblem> problems, ImportPreview preview) {
        this.editor = editor;
        this.problems = problems;
        this.preview = preview;
    }

    public ImportEditor editor() {
        return editor;
    }

    public List<InputView> inputs() {
        return IntStream.range(0, editor.inputs().size()).mapToObj(this::input).toList();
    }

    public List<MappingView> mappings() {
        return IntStream.range(0, editor.mappingRows().size())
                .mapToObj(this::mapping)
                .toList();
    }

    /** What is wrong with the filter. */
    public List<String> filterMistakes() {
        return Stream.concat(
                        problems.stream().filter(ImportProblem::ofFilter).map(ImportProblem::message),
                        preview.missing().stream()
                                .filter(column -> ColumnUse.isOfWhere(column.use()))
                                .map(ImportPreview.MissingColumn::message))
                .toList();
    }

    public PreviewResult result() {
        List<String> mistakes = Stream.concat(
                        problems.stream().filter(problem -> !problem.ofName()).map(ImportProblem::sentence),
                        preview.missing().stream().map(this::sentence))
                .toList();
        return new PreviewResult(editor, preview, mistakes);
    }

    private InputView input(int side) {
        ImportPreview.Input read =
                side < preview.inputs().size() ? preview.inputs().get(side) : ImportPreview.Input.ABSENT;
        List<String> mistakes = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        ImportInput input = editor.inputs().get(side);
        boolean begun = side == 0
                ? editor.hasPreview()
                : !input.left().isEmpty() || !input.right().isEmpty();
        problems.stream()
                .filter(problem -> begun && Objects.equals(problem.side(), side))
                .forEach(problem -> mistakes.add(problem.sentence()));
        preview.missing().stream()
                .filter(column -> side > 0 && fieldOfJoin(column, side).isPresent())
                .forEach(column -> mistakes.add(sentence(column)));
        Query.Sample sample = read.sample();
        if (read.refusal() != null) {
            mistakes.add(read.refusal());
        } else if (sample == null && input.upload() != null && editor.files()) {
            mistakes.add("The file is no longer kept. Choose it again with " + quoted("Preview a file") + ".");
        } else if (sample != null && sample.lines().isEmpty()) {
            notes.add(read.name() + " has no rows to show.");
        }
        if (side > 0) {
            PreviewResult.partners(editor, preview, side).ifPresent(notes::add);
        }
        return new InputView(sample == null || sample.columns().isEmpty() ? null : grid(sample), mistakes, notes);
    }

    /** A file's rows start with their lines, by which messages name them. */
    private ValueGrid grid(Query.Sample sample) {
        ValueGrid cells = ValueGrid.of(sample);
        if (!editor.files()) {
            return cells;
        }
        return new ValueGrid(
                prepended(new ValueGrid.Column("Line", false, false), cells.columns()),
                IntStream.range(0, cells.rows().size())
                        .mapToObj(row -> prepended(
                                ValueGrid.Cell.of(sample.lines().get(row).toString()),
                                cells.rows().get(row)))
                        .toList());
    }

    private static <T> List<T> prepended(T first, List<T> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }

    private MappingView mapping(int index) {
        MappingRow row = editor.mappingRows().get(index);
        List<String> mistakes = new ArrayList<>();
        problems.stream()
                .filter(problem -> row.property().name().equals(problem.property()))
                .forEach(problem -> mistakes.add(StringUtils.capitalize(problem.message())));
        if (!mistakes.isEmpty()
                && row.kind() == MappingRow.Kind.EXPRESSION
                && row.isGuessed()
                && !row.value().contains("`")) {
            mistakes.add("If this is the name of a column, choose " + quoted("from a column") + ".");
        }
        preview.missing().stream()
                .filter(column ->
                        Objects.equals(column.property(), row.property().id()))
                .forEach(column -> mistakes.add(column.message()));
        List<PreviewValue> values = List.of();
        if (index < preview.values().size()) {
            ImportPreview.Values made = preview.values().get(index);
            if (made.first().stream().anyMatch(ValueText::stated)) {
                values = PreviewValue.of(made.first());
            }
            if (made.error() != null) {
                long more = made.badRows() - 1;
                mistakes.add(StringUtils.capitalize(made.error())
                        + (more == 0 ? "" : " (and " + PreviewResult.count(more, "more row") + ")"));
            }
        }
        boolean untried = mistakes.isEmpty() && row.kind() == MappingRow.Kind.EXPRESSION && !editor.hasPreview();
        return new MappingView(
                row.kind(), values, mistakes, untried ? "Valid. Preview the source to see results." : null);
    }

    private String sentence(ImportPreview.MissingColumn column) {
        Stream<String> ofMappings = editor.entity().properties().stream()
                .filter(property -> Objects.equals(column.property(), property.id()))
                .map(property -> ImportControls.mapping(property.name()));
        Stream<String> ofJoins = IntStream.range(1, editor.inputs().size())
                .boxed()
                .flatMap(side -> fieldOfJoin(column, side).stream()
                        .map(field -> ImportControls.join(side) + ", " + quoted(field)));
        String control = Stream.concat(ofMappings, ofJoins)
                .findFirst()
                .orElse(
                        column.property() == null
                                ? quoted(
                                        ColumnUse.isOfWhere(column.use()) ? ImportControls.FILTER : ImportControls.TIME)
                                : ImportControls.mapping(Import.SOURCE_SYSTEM));
        return control + ": " + column.message();
    }

    /** The label of the field in which that side's join names the column, if it does. */
    private Optional<String> fieldOfJoin(ImportPreview.MissingColumn column, int side) {
        Import.Join join = editor.draft().joins().get(side - 1);
        for (int pair = 0; pair < join.left().size(); pair++) {
            if (column.use().equals(ColumnUse.leftId(join, pair))) {
                return Optional.of(ImportControls.LEFT);
            }
            if (column.use().equals(ColumnUse.rightId(join, pair))) {
                return Optional.of(ImportControls.RIGHT);
            }
        }
        return Optional.empty();
    }
}
