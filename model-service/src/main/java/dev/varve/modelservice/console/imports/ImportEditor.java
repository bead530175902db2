package dev.varve.modelservice.console.imports;

import static dev.varve.model.value.BadValue.quote;

import com.google.common.collect.Lists;
import dev.varve.model.Entity;
import dev.varve.model.EntityGraph;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.authoring.ModelDrafts;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of the import editor. It holds what has been typed, which need not be a valid import yet.
 *
 * @param saved the import that is edited; for a new one, the defaults. Saving the implicit import declares it.
 * @param inputs the primary source entity, then the joins
 * @param streamPreview whether the user has asked to preview the tables or topics. Nothing reads them before.
 * @param readAliases those of the joins whose columns the import reads, or has read while it was edited
 */
public record ImportEditor(
        Model model,
        Entity entity,
        Import saved,
        String name,
        Source source,
        List<ImportInput> inputs,
        List<MappingRow> mappingRows,
        Options options,
        boolean streamPreview,
        Set<String> readAliases) {
    private static final Import BLANK = Import.withDefaults("", null, "");

    private static final String UPLOADS = "uploads";

    public record Options(
            Import.Mode mode, boolean clear, boolean distinct, Import.BadRows badRows, String time, String where) {}

    static ImportEditor open(Model model, Entity entity, @Nullable String name) {
        Import anImport = find(entity, name);
        Mapping.Column time = anImport.time();
        ImportEditor opened = new ImportEditor(
                model,
                entity,
                anImport,
                anImport.name(),
                name == null
                        ? choices(model).get(0)
                        : anImport.source() == null ? plainFiles(model) : model.sourceOf(anImport),
                Stream.concat(
                                Stream.of(ImportInput.primary(anImport.from())),
                                anImport.joins().stream().map(ImportInput::of))
                        .toList(),
                entity.properties().stream()
                        .map(property -> MappingRow.of(property, anImport))
                        .toList(),
                new Options(
                        anImport.mode(),
                        anImport.clear(),
                        anImport.distinct(),
                        anImport.badRows(),
                        time == null ? "" : time.names().get(0),
                        Objects.requireNonNullElse(anImport.where(), "")),
                false,
                anImport.joins().stream().map(Import.Join::alias).collect(Collectors.toSet()));
        return opened.withInputs(opened.inputs());
    }

    static ImportEditor read(Model model, Form form) {
        Entity entity = ModelVersions.entity(model, form.text("entity"));
        List<ImportInput> inputs = new ArrayList<>();
        do {
            inputs.add(ImportInput.read(form, inputs.size()));
        } while (!form.all("from." + inputs.size()).isEmpty());
        return new ImportEditor(
                        model,
                        entity,
                        find(entity, form.optional("saved")),
                        form.raw("name").strip(),
                        choices(model).stream()
                                .filter(source -> source.name().equals(form.raw("source")))
                                .findFirst()
                                .orElseThrow(() -> new Refusal("Choose a source.")),
                        inputs,
                        IntStream.range(0, entity.properties().size())
                                .mapToObj(index ->
                                        MappingRow.read(entity.properties().get(index), form, index))
                                .toList(),
                        new Options(
                                form.choice("mode", Import.Mode.class),
                                form.flag("clear"),
                                form.flag("distinct"),
                                form.choice("bad_rows", Import.BadRows.class),
                                form.raw("time").strip(),
                                form.raw("where").replace("\r\n", "\n")),
                        form.flag("stream_preview"),
                        Set.copyOf(form.all("read_alias")))
                .withInputs(inputs);
    }

    /** Other inputs have other columns, so each guess between a column and an expression is made anew. */
    ImportEditor withInputs(List<ImportInput> given) {
        List<ImportInput> changed = readsEntities() ? asEntities(given) : given;
        Set<String> columns = Set.copyOf(columnsOf(changed));
        Set<String> aliases = new TreeSet<>(readAliases);
        inputs.stream().map(ImportInput::alias).filter(this::reads).forEach(aliases::add);
        return new ImportEditor(
                model,
                entity,
                saved,
                name,
                source,
                changed,
                mappingRows.stream().map(row -> row.guessed(columns)).toList(),
                options,
                streamPreview,
                aliases);
    }

    private List<ImportInput> asEntities(List<ImportInput> given) {
        List<Entity> readable = readableEntities();
        return given.stream().map(input -> input.asOneOf(readable)).toList();
    }

    ImportEditor withMappingRows(List<MappingRow> changed) {
        return new ImportEditor(
                model, entity, saved, name, source, inputs, changed, options, streamPreview, readAliases);
    }

    ImportEditor withStreamPreview() {
        return new ImportEditor(model, entity, saved, name, source, inputs, mappingRows, options, true, readAliases);
    }

    /** After the source was changed. The previewed files stay, so that they are read with its settings. */
    ImportEditor withOtherSource() {
        List<ImportInput> unread = readsEntities()
                ? asEntities(Lists.transform(inputs, input -> input.withUpload(null)))
                : inputs.stream()
                        .map(input -> input.withUpload(files() ? input.upload() : null))
                        .toList();
        return new ImportEditor(model, entity, saved, name, source, unread, mappingRows, options, false, readAliases);
    }

    /** The entity with this import in the place of the saved one. */
    Entity result() {
        List<Import> imports = new ArrayList<>(entity.imports());
        if (fresh()) {
            imports.add(draft());
        } else {
            imports.set(imports.indexOf(saved), draft());
        }
        return entity.withImports(imports);
    }

    public boolean fresh() {
        return saved.id() == 0;
    }

    public boolean files() {
        return source.hasFiles();
    }

    public boolean readsEntities() {
        return source instanceof Source.Entities;
    }

    /** The entities that the import can read without closing a cycle, by title. */
    public List<Entity> readableEntities() {
        EntityGraph graph = model.graph();
        return model.entities().stream()
                .filter(other ->
                        graph.withUpstream(List.of(other)).stream().noneMatch(above -> above.id() == entity.id()))
                .sorted(Comparator.comparing(Entity::title, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    /** The label for what an import of this source reads from. */
    public String noun() {
        return source.match(database -> "Table", topics -> "Topic", files -> "File name", entities -> "Entity");
    }

    public List<Source> sources() {
        return choices(model);
    }

    /** Whether there is anything for an import worker to read. */
    public boolean hasPreview() {
        if (readsEntities()) {
            return !inputs.get(0).from().isEmpty();
        }
        return files() ? !uploads().isEmpty() : streamPreview;
    }

    Set<Long> uploads() {
        return inputs.stream().map(ImportInput::upload).filter(Objects::nonNull).collect(Collectors.toSet());
    }

    /** The names that a mapping can use, as far as previews show them. */
    public List<String> columns() {
        return columnsOf(inputs);
    }

    /** The primary input, and the joins that have an alias by which to read their columns. */
    Stream<ImportInput> namedInputs() {
        return named(inputs);
    }

    private static Stream<ImportInput> named(List<ImportInput> inputs) {
        return Stream.concat(
                inputs.stream().limit(1),
                inputs.stream().skip(1).filter(join -> !join.alias().isEmpty()));
    }

    private static List<String> columnsOf(List<ImportInput> inputs) {
        return named(inputs).flatMap(ImportInput::qualifiedColumns).toList();
    }

    /** Whether any field has {@code alias.column} in it. */
    boolean reads(String alias) {
        Pattern column = Pattern.compile("(^|[`,])\\s*" + Pattern.quote(alias + "."), Pattern.CASE_INSENSITIVE);
        return !alias.isEmpty()
                && Stream.of(
                                mappingRows.stream().map(MappingRow::value),
                                inputs.stream().map(ImportInput::left),
                                Stream.of(options.time(), options.where()))
                        .flatMap(texts -> texts)
                        .anyMatch(column.asPredicate());
    }

    /** The import as it is typed, with whatever {@link ImportProblems} it has. */
    Import draft() {
        // The editor has no row for the source system, so its saved mapping is kept.
        Map<String, Mapping> mappings = new LinkedHashMap<>(saved.mappings());
        List<String> omit = new ArrayList<>();
        for (MappingRow mappingRow : mappingRows) {
            String property = mappingRow.property().name();
            mappingRow
                    .mapping(saved.mappings().get(property))
                    .ifPresentOrElse(mapping -> mappings.put(property, mapping), () -> mappings.remove(property));
            if (mappingRow.kind() == MappingRow.Kind.OMITTED) {
                omit.add(property);
            }
        }
        List<String> columns = columns();
        Import draft = new Import(
                saved.id(),
                saved.streamJob(),
                name,
                source.name(),
                inputs.get(0).from(),
                inputs.stream()
                        .skip(1)
                        .map(input -> input.join(saved.joins(), columns))
                        .toList(),
                options.where().isBlank() ? null : options.where(),
                mappings,
                omit,
                files() ? options.mode() : BLANK.mode(),
                files() && options.clear(),
                files() && options.distinct(),
                options.time().isEmpty() || readsEntities() ? null : MappingRow.column(options.time(), saved.time()),
                files() ? options.badRows() : BLANK.badRows(),
                files() ? saved.deduplicate() : null,
                files() ? saved.maxShrink() : null,
                source.hasDebeziumTopics() ? saved.tables() : BLANK.tables(),
                source.hasDebeziumTopics() ? saved.snapshots() : BLANK.snapshots(),
                saved.formerColumns());
        return source instanceof Source.Database database
                ? draft.withSideNames(table -> table.isEmpty() ? table : database.table(table))
                : draft;
    }

    private static Import find(Entity entity, @Nullable String name) {
        return name == null
                ? BLANK
                : entity.imports().stream()
                        .filter(anImport -> anImport.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new NotFound(entity.slug() + " has no import " + quote(name) + "."));
    }

    private static List<Source> choices(Model model) {
        return Stream.concat(
                        model.sources().stream(), Stream.of(plainFiles(model), ModelDrafts.sourceOfEntities(model)))
                .distinct()
                .toList();
    }

    /**
     * A source that detects each file's format, as the implicit import does. If the model has none, this is a new one,
     * which is saved with the first import that takes it.
     */
    private static Source plainFiles(Model model) {
        for (Source source : model.sources()) {
            if (source.equals(Source.Files.withDefaults(source.name()))) {
                return source;
            }
        }
        String name = UPLOADS;
        for (int number = 2; model.source(name).isPresent(); number++) {
            name = UPLOADS + number;
        }
        return Source.Files.withDefaults(name);
    }
}
