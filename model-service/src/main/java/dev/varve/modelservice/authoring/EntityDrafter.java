package dev.varve.modelservice.authoring;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Scd;
import dev.varve.model.Settings;
import dev.varve.model.Source;
import dev.varve.model.file.ModelWriter;
import dev.varve.protocol.api.Draft;
import dev.varve.protocol.message.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Drafts an entity from the columns of a file, a table or another entity, and changes the names that a model would not accept. */
final class EntityDrafter {
    private static final String MART = " Mart";

    private final Model current;
    private final Query.Shape shape;
    private final List<String> notes;
    private final Map<String, Mapping> mappings = new LinkedHashMap<>();

    EntityDrafter(Model current, Query.Shape shape) {
        this.current = current;
        this.shape = shape;
        this.notes = new ArrayList<>(shape.notes());
    }

    /**
     * The draft declares an import only if it needs a source's settings or a mapping. Otherwise the implicit import is
     * enough.
     */
    Draft file(String name, Source.@Nullable Files source) {
        String title = title(name.replaceFirst("(?i)(?<=.)(\\.[a-z]\\w{0,7})?(\\.gz)?$", ""));
        List<Property> properties = properties(title);
        Source.Files files = source == null && !mappings.isEmpty() ? plainFiles() : source;
        return draft(title, properties, files, name);
    }

    Draft table(Source.Database source, String table) {
        String title = title(table.substring(table.lastIndexOf('.') + 1));
        return draft(title, properties(title), source, table);
    }

    /** An entity that reads the input, and has its properties with their types, key and historization. */
    static Draft mart(Model current, Source.Entities source, Entity input) {
        String title = unused(
                cut(input.title(), DatabaseNames.LONGEST_TITLE - MART.length()) + MART,
                taken -> current.entity(DatabaseNames.slug(taken)).isPresent());
        List<Property> properties = input.properties().stream()
                .map(one -> new Property(0, one.name(), one.type(), one.key(), one.scd(), null, null, null))
                .toList();
        return new EntityDrafter(current, new Query.Shape(List.of(), List.of()))
                .draft(title, properties, source, input.slug());
    }

    private Draft draft(String title, List<Property> properties, @Nullable Source source, String from) {
        List<Import> imports = source == null
                ? List.of()
                : List.of(Import.withDefaults("main", source.name(), from).withMappings(mappings, List.of()));
        Entity entity = new Entity(
                0,
                title,
                DatabaseNames.slug(title),
                null,
                Scd.SCD2,
                Entity.Deletes.MARK,
                Entity.DeltaDetection.HASH,
                Entity.ForeignKeys.DISABLED,
                null,
                properties,
                List.of(),
                List.of(),
                imports,
                Map.of());
        if (current.entity(entity.slug()).isPresent()) {
            notes.add("The model already has an entity " + entity.slug()
                    + ", which this would replace. To keep both, change the title.");
        }
        List<Source> added = source == null || current.sources().contains(source) ? List.of() : List.of(source);
        String yaml = ModelWriter.write(new Model(0, 0, Settings.DEFAULT, added, List.of(entity), List.of()));
        return new Draft(entity.slug(), yaml, notes);
    }

    private String title(String stem) {
        String title = cut(printable(stem), DatabaseNames.LONGEST_TITLE);
        if (DatabaseNames.slug(title).isEmpty()) {
            title = cut("entity " + title, DatabaseNames.LONGEST_TITLE);
        }
        if (!title.equals(stem)) {
            notes.add("The entity is titled " + quote(title) + ", since " + quote(stem) + " can't name a table.");
        }
        return title;
    }

    private List<Property> properties(String title) {
        List<String> columns =
                shape.columns().stream().map(Query.Shape.Column::name).toList();
        Set<String> taken = new HashSet<>(DatabaseNames.SYSTEM_COLUMNS);
        taken.add(DatabaseNames.surrogateKey(DatabaseNames.slug(title)));
        Set<String> wanted =
                new HashSet<>(columns.stream().map(DatabaseNames::column).toList());
        List<Property> properties = new ArrayList<>();
        for (Query.Shape.Column column : shape.columns()) {
            String first = cut(printable(column.name()), DatabaseNames.LONGEST_TITLE);
            if (DatabaseNames.column(first).isEmpty()) {
                first = "column " + (properties.size() + 1);
            } else if (DatabaseNames.isReserved(DatabaseNames.column(first))) {
                first = cut("source " + first, DatabaseNames.LONGEST_TITLE);
            }
            // A generated name must not be the own name of a later column.
            String name = unused(
                    first,
                    candidate -> taken.contains(DatabaseNames.column(candidate))
                            || (wanted.contains(DatabaseNames.column(candidate))
                                    && !DatabaseNames.column(candidate).equals(DatabaseNames.column(column.name()))));
            taken.add(DatabaseNames.column(name));
            if (!DatabaseNames.matches(name, columns).equals(List.of(column.name()))) {
                mappings.put(name, Mapping.Column.named(column.name()));
                notes.add("The column " + quote(column.name()) + " fills the property " + quote(name)
                        + ", since its own name is taken or can't be a property's.");
            }
            properties.add(new Property(0, name, column.type(), column.key(), Scd.SCD2, null, null, null));
        }
        return properties;
    }

    /** A source without settings, under a name that changes no source of the model. */
    private Source.Files plainFiles() {
        return Source.Files.withDefaults(unused(
                "files",
                name -> current.source(name)
                        .filter(source -> !source.equals(Source.Files.withDefaults(name)))
                        .isPresent()));
    }

    static String unused(String first, Predicate<String> used) {
        String name = first;
        for (int number = 2; used.test(name); number++) {
            String suffix = "_" + number;
            name = cut(first, DatabaseNames.LONGEST_TITLE - suffix.length()) + suffix;
        }
        return name;
    }

    private static String printable(String name) {
        return StringUtils.normalizeSpace(name.replaceAll("[\\p{Cc}`]", " "));
    }

    private static String cut(String text, int characters) {
        int length = Math.min(characters, text.codePointCount(0, text.length()));
        return text.substring(0, text.offsetByCodePoints(0, length)).strip();
    }
}
