package dev.varve.modelservice.console.model;

import com.google.common.collect.Maps;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.InputColumns;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Property;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What an edit of an entity's properties means for the imports that read entities. The panel edits one property at a time
 * and no import, so without this the planner would refuse edits that need both.
 */
final class ReaderEdits {
    private ReaderEdits() {}

    /**
     * Omits each new property that a reading import has no column for, until the user maps it. A property that gets an
     * expression instead is taken out of {@code omit} again.
     */
    static Entity withUnreadableOmitted(Model model, Entity edited) {
        Entity stored = model.entity(edited.id()).orElse(null);
        if (stored == null) {
            return edited;
        }
        List<Integer> reading =
                model.readingImports(stored).stream().map(Import::id).toList();
        return edited.withImports(edited.imports().stream()
                .map(anImport -> reading.contains(anImport.id())
                        ? withUnreadableOmitted(InputColumns.of(model, anImport), stored, edited)
                        : anImport)
                .toList());
    }

    private static Import withUnreadableOmitted(InputColumns columns, Entity stored, Entity edited) {
        Import anImport = columns.anImport();
        Set<String> omit = new LinkedHashSet<>(anImport.omit());
        for (Property property : edited.properties()) {
            String name = property.name();
            if (anImport.mappings().containsKey(name)
                    || columns.find(List.of(name)).isPresent()) {
                continue;
            }
            if (property.expression() == null) {
                omit.add(name);
            } else if (stored.property(name).map(Property::expression).isEmpty()) {
                omit.remove(name);
            }
        }
        return anImport.withMappings(anImport.mappings(), List.copyOf(omit));
    }

    /** The edited entities, and each reader of a property that they rename, which then reads the new name. */
    static List<Entity> withRenamesPassedOn(Model model, List<Entity> edited) {
        Map<Integer, String> newNames = new HashMap<>();
        for (Entity entity : edited) {
            entity.properties().stream()
                    .filter(property -> property.id() != 0 && property.was() != null)
                    .forEach(property -> newNames.put(property.id(), property.name()));
        }
        Map<String, Entity> all = new LinkedHashMap<>(Maps.uniqueIndex(edited, Entity::slug));
        for (Entity stored : model.entities()) {
            List<Import> reading = model.readingImports(stored);
            Entity reader = all.getOrDefault(stored.slug(), EntityDraft.withoutPastRenames(stored));
            List<Import> imports = reader.imports().stream()
                    .map(anImport -> reading.contains(anImport)
                            ? new ColumnRenames(InputColumns.of(model, anImport), newNames).in(reader)
                            : anImport)
                    .toList();
            if (!imports.equals(reader.imports())) {
                all.put(reader.slug(), reader.withImports(imports));
            }
        }
        return List.copyOf(all.values());
    }

    /** @param newNames by the id of an input's property */
    private record ColumnRenames(InputColumns columns, Map<Integer, String> newNames) {
        /** The import, with the new names wherever it reads those properties. */
        Import in(Entity reader) {
            Import anImport = columns.anImport();
            Map<String, Mapping> mappings = new LinkedHashMap<>();
            anImport.mappings().forEach((property, mapping) -> mappings.put(property, inMapping(mapping)));
            for (Property property : reader.properties()) {
                String name = property.name();
                if (property.expression() == null
                        && !anImport.omit().contains(name)
                        && !inName(name).equals(name)) {
                    mappings.putIfAbsent(name, Mapping.Column.named(inName(name)));
                }
            }
            List<Import.Join> joins = IntStream.range(0, anImport.joins().size())
                    .mapToObj(i -> inJoin(i + 1, anImport.joins().get(i)))
                    .toList();
            String where = anImport.where();
            return anImport.withMappings(mappings, anImport.omit())
                    .withJoins(joins, anImport.time(), anImport.deduplicate())
                    .withWhere(where == null ? null : PropertyRename.inExpression(where, this::inName));
        }

        private Mapping inMapping(Mapping mapping) {
            if (mapping instanceof Mapping.Computed computed) {
                return new Mapping.Computed(
                        PropertyRename.inExpression(computed.expression(), this::inName), computed.aggregate());
            }
            Mapping.Column column = (Mapping.Column) mapping;
            return column.withNames(column.names().stream().map(this::inName).toList());
        }

        private Import.Join inJoin(int side, Import.Join join) {
            return join.withColumns(
                    join.left().stream().map(this::inName).toList(),
                    join.right().stream()
                            .map(name -> columns.find(side, name)
                                    .flatMap(this::newName)
                                    .orElse(name))
                            .toList());
        }

        private String inName(String name) {
            return columns.find(List.of(name))
                    .flatMap(column -> newName(column).map(renamed -> columns.nameOf(column.side(), renamed)))
                    .orElse(name);
        }

        private Optional<String> newName(InputColumns.InputColumn column) {
            return Optional.ofNullable(newNames.get(column.property().id()));
        }
    }
}
