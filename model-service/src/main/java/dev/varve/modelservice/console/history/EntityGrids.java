package dev.varve.modelservice.console.history;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.console.ValueGrid;
import dev.varve.modelservice.console.ValueGrid.Cell;
import dev.varve.modelservice.console.ValueGrid.Column;
import dev.varve.modelservice.console.VersionLink;
import dev.varve.modelservice.inspect.NamedVersionStore;
import dev.varve.modelservice.model.KeyArguments;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.search.FoundRow;
import dev.varve.modelservice.search.PropertyFilter;
import dev.varve.modelservice.search.RowQuery;
import dev.varve.modelservice.search.SearchedTable;
import dev.varve.protocol.api.NamedVersion;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Lays out an entity's rows as a grid: the key first, with a link to its page, and each parent beside its {@code via}. */
@Singleton
class EntityGrids {
    private final NamedVersionStore versions;
    private final TableView view;

    EntityGrids(NamedVersionStore versions, TableView view) {
        this.versions = versions;
        this.view = view;
    }

    private record FilledColumn<R>(Column column, Function<R, Cell> cell) {}

    /** A table of the past has no surrogate keys, by which a parent or a whole value could be found. */
    ValueGrid ofTable(Model model, SearchedTable table, List<FoundRow> rows) {
        Entity entity = table.entity();
        RowQuery query = table.query();
        boolean today = table.past() == null;
        List<Property> properties = keyFirst(entity);
        List<FilledColumn<FoundRow>> columns = new ArrayList<>();
        for (Property property : properties) {
            columns.add(new FilledColumn<>(column(property), row -> {
                String value = row.values().get(property.name());
                Cell cell = Cell.around(value, matchIndex(value, property, query));
                return (today
                                ? cell.wholeAt(PageLinks.value(entity.slug(), row.surrogateKey(), property.name()))
                                : cell)
                        .linkedTo(property.key() ? view.keptIn(PageLinks.key(entity.slug(), row.key())) : null);
            }));
            int done = properties.indexOf(property);
            if (query.earlier() && done == entity.keys().size() - 1) {
                columns.add(versionColumn(entity));
            }
            entity.relationships().stream()
                    .filter(relationship -> today && place(entity, properties, relationship) == done)
                    .forEach(relationship -> columns.add(parentColumn(model, entity, relationship, rows)));
        }
        return grid(columns, rows);
    }

    ValueGrid ofStaging(Entity entity, List<Map<String, @Nullable String>> rows) {
        List<FilledColumn<Map<String, @Nullable String>>> columns = new ArrayList<>();
        for (Property property : keyFirst(entity)) {
            columns.add(new FilledColumn<>(column(property), row -> {
                List<String> key = KeyArguments.of(entity, row);
                return Cell.of(row.get(property.name()))
                        .wholeAt(PageLinks.stagedValue(entity.slug(), KeyText.join(key), property.name()))
                        .linkedTo(property.key() ? view.keptIn(PageLinks.key(entity.slug(), key)) : null);
            }));
        }
        return grid(columns, rows);
    }

    private FilledColumn<FoundRow> versionColumn(Entity entity) {
        return new FilledColumn<>(
                new Column("Version", false, false),
                row -> Cell.of(validity(row))
                        .linkedTo(view.keptIn(PageLinks.version(entity.slug(), row.key(), row.surrogateKey()))));
    }

    private FilledColumn<FoundRow> parentColumn(
            Model model, Entity entity, Relationship relationship, List<FoundRow> rows) {
        Entity parent = ModelVersions.entity(model, relationship.to());
        int index = entity.relationships().indexOf(relationship);
        Map<Long, NamedVersion> parents = versions.find(
                model,
                parent,
                rows.stream().map(row -> row.references().get(index)).toList());
        String title = "→ " + parent.title() + (relationship.role() == null ? "" : " (" + relationship.role() + ")");
        return new FilledColumn<>(new Column(title, false, false), row -> {
            NamedVersion version = parents.get(row.references().get(index));
            if (version == null) {
                return Cell.of("a version that has just been removed");
            }
            VersionLink link = VersionLink.of(parent.slug(), version);
            return Cell.of(link.label()).linkedTo(view.dateIn(link.address()));
        });
    }

    /** The index of the property after which a parent is shown. */
    private static int place(Entity entity, List<Property> properties, Relationship relationship) {
        List<String> names = properties.stream().map(Property::name).toList();
        return relationship.via().stream()
                .mapToInt(names::indexOf)
                .reduce(entity.keys().size() - 1, Math::max);
    }

    private static String validity(FoundRow row) {
        List<String> words = new ArrayList<>();
        if (row.deleted()) {
            words.add("deleted");
        }
        if (row.validFrom() != null && Times.micros(row.validFrom()) != Times.BEGIN) {
            words.add("from " + row.validFrom());
        }
        if (row.validTo() != null && !row.validTo().equals(Times.text(Times.END))) {
            words.add("until " + row.validTo());
        }
        return words.isEmpty() ? "the only one" : String.join(" ", words);
    }

    /** Where a long value has what was searched for, so that its line shows that. */
    private static int matchIndex(@Nullable String value, Property property, RowQuery query) {
        Stream<String> filtered = query.filters().stream()
                .filter(filter -> filter.property().equals(property.name()))
                .map(PropertyFilter::value);
        return Stream.concat(query.words().stream(), filtered)
                .mapToInt(term -> Strings.CI.indexOf(value, term))
                .filter(index -> index >= 0)
                .findFirst()
                .orElse(0);
    }

    private static List<Property> keyFirst(Entity entity) {
        return entity.properties().stream()
                .sorted(Comparator.comparing(property -> !property.key()))
                .toList();
    }

    private static Column column(Property property) {
        return new Column(
                property.name(),
                property.key(),
                !property.key() && property.type().isNumber());
    }

    private static <R> ValueGrid grid(List<FilledColumn<R>> columns, List<R> rows) {
        return new ValueGrid(
                columns.stream().map(FilledColumn::column).toList(),
                rows.stream()
                        .map(row -> columns.stream()
                                .map(column -> column.cell().apply(row))
                                .toList())
                        .toList());
    }
}
