package dev.varve.modelservice.console.imports;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.expression.text.Suggestions;
import dev.varve.mapping.join.JoinEquality;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.SampleResults;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import dev.varve.protocol.message.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of the import editor. It holds what has been typed, which need not be a valid import yet.
 *
 * @param saved the import that is edited; for a new one, the defaults
 * @param inputs the primary source entity, then the joins
 */
public record ImportEditor(
        Model model,
        Entity entity,
        Import saved,
        String name,
        Source source,
        List<ImportInput> inputs,
        List<MappingRow> mappingRows,
        Options options) {
    private static final Import BLANK = Import.withDefaults("", null, "");

    /** Offered while the model has no source of files, and saved with the first import that takes it. */
    private static final Source UPLOADS = Source.Files.withDefaults("uploads");

    public record Options(Import.Mode mode, boolean clear, boolean distinct, Import.BadRows badRows, String time) {}

    static ImportEditor open(Model model, Entity entity, @Nullable String name) {
        Import anImport = find(entity, name);
        Mapping.Column time = anImport.time();
        return new ImportEditor(
                model,
                entity,
                anImport,
                anImport.name(),
                name == null ? choices(model).get(0) : model.sourceOf(anImport),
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
                        time == null ? "" : time.names().get(0)));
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
                        .mapToObj(index -> MappingRow.read(entity.properties().get(index), form, index))
                        .toList(),
                new Options(
                        form.choice("mode", Import.Mode.class),
                        form.flag("clear"),
                        form.flag("distinct"),
                        form.choice("bad_rows", Import.BadRows.class),
                        form.raw("time").strip()));
    }

    ImportEditor withInputs(List<ImportInput> changed) {
        return new ImportEditor(model, entity, saved, name, source, changed, mappingRows, options);
    }

    ImportEditor withMappingRows(List<MappingRow> changed) {
        return new ImportEditor(model, entity, saved, name, source, inputs, changed, options);
    }

    /** The entity with this import in the place of the saved one. */
    Entity result() {
        List<Import> imports = new ArrayList<>(entity.imports());
        if (fresh()) {
            imports.add(toImport());
        } else {
            imports.set(imports.indexOf(saved), toImport());
        }
        return entity.withImports(imports);
    }

    public boolean fresh() {
        return saved.id() == 0;
    }

    public boolean files() {
        return source.hasFiles();
    }

    /** The label for what an import of this source reads from. */
    public String noun() {
        return source.match(database -> "Table", topics -> "Topic", files -> "File name");
    }

    public List<Source> sources() {
        return choices(model);
    }

    /** The previews, joined as the import would join them; null without a preview of the primary input. */
    Query.@Nullable Sample joinedSample() {
        return JoinedSample.of(inputs, JoinEquality.of(source));
    }

    /** The names that a mapping can use, as far as previews show them. */
    public List<String> columns() {
        Query.Sample sample = joinedSample();
        return sample == null ? List.of() : List.copyOf(sample.columns().keySet());
    }

    /** The first values of a property that takes a column. */
    public SampleResults values(MappingRow mappingRow) {
        boolean byName = mappingRow.kind() == MappingRow.Kind.UNMAPPED
                && mappingRow.property().expression() == null;
        String column = byName
                ? mappingRow.property().name()
                : mappingRow.kind() == MappingRow.Kind.COLUMN ? mappingRow.value() : "";
        Query.Sample sample = joinedSample();
        if (sample == null || column.isEmpty()) {
            return SampleResults.NONE;
        }
        List<@Nullable String> values = JoinedSample.column(sample.columns(), column);
        return values == null
                ? SampleResults.mistake(
                        "The preview has no column " + quote(column) + "." + Suggestions.didYouMean(column, columns()))
                : SampleResults.of(values);
    }

    private Import toImport() {
        if (name.isEmpty() || inputs.stream().anyMatch(input -> input.from().isEmpty())) {
            throw new Refusal(
                    name.isEmpty()
                            ? "Give the import a name."
                            : "Fill in each file name, table or topic to read from.");
        }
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
        return new Import(
                saved.id(),
                saved.streamJob(),
                name,
                source.name(),
                inputs.get(0).from(),
                inputs.stream().skip(1).map(input -> input.join(saved.joins())).toList(),
                mappings,
                omit,
                files() ? options.mode() : BLANK.mode(),
                files() && options.clear(),
                files() && options.distinct(),
                options.time().isEmpty() ? null : MappingRow.column(options.time(), saved.time()),
                files() ? options.badRows() : BLANK.badRows(),
                files() ? saved.deduplicate() : null,
                files() ? saved.maxShrink() : null,
                source.hasDebeziumTopics() ? saved.tables() : BLANK.tables(),
                source.hasDebeziumTopics() ? saved.snapshots() : BLANK.snapshots(),
                saved.formerColumns());
    }

    private static Import find(Entity entity, @Nullable String name) {
        return name == null
                ? BLANK
                : entity.imports().stream()
                        .filter(anImport ->
                                anImport.source() != null && anImport.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new NotFound(entity.slug() + " has no import " + quote(name) + "."));
    }

    private static List<Source> choices(Model model) {
        boolean offered = model.sources().stream()
                .noneMatch(source -> source.hasFiles() || source.name().equals(UPLOADS.name()));
        return offered
                ? Stream.concat(model.sources().stream(), Stream.of(UPLOADS)).toList()
                : model.sources();
    }
}
