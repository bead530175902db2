package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Property;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an import that still reads {@code alias.column} of a join that it no longer has. A column's name may hold a dot
 * itself, so only the import's past tells the two apart.
 */
final class RemovedJoinChecks {
    private final Import anImport;
    private final Collection<String> formerAliases;

    RemovedJoinChecks(Import anImport, Collection<String> formerAliases) {
        this.anImport = anImport;
        this.formerAliases = formerAliases;
    }

    /** The aliases that the entity's import of that name has in the current model. */
    static List<String> aliasesIn(Model current, Entity entity, Import anImport) {
        return current.entity(entity.slug()).stream()
                .flatMap(before -> before.imports().stream())
                .filter(earlier -> earlier.name().equals(anImport.name()))
                .flatMap(earlier -> earlier.joins().stream())
                .map(Import.Join::alias)
                .toList();
    }

    void check(Entity entity, ModelLocation place) {
        ModelLocation mappings = place.at("mappings");
        for (Property property : entity.properties()) {
            if (!anImport.omit().contains(property.name())) {
                checkMapping(property.name(), anImport.mappingOf(property), mappings.at(property.name()));
            }
        }
        checkMapping(
                Import.SOURCE_SYSTEM, anImport.mappings().get(Import.SOURCE_SYSTEM), mappings.at(Import.SOURCE_SYSTEM));
        ExpressionChecks.inputsOfFilter(anImport.where())
                .forEach(column -> checkColumn("`where`", column, place.at("where")));
        checkMapping("the rows' time", anImport.time(), place.at("time"));
        for (int i = 0; i < anImport.joins().size(); i++) {
            Import.Join join = anImport.joins().get(i);
            ModelLocation at = place.at("joins", i).at("left");
            join.left().forEach(column -> checkColumn("the join " + join.alias(), column, at));
        }
        if (anImport.deduplicate() != null) {
            anImport.deduplicate().forEach(key -> checkColumn("deduplicate", key.column(), place.at("deduplicate")));
        }
    }

    private void checkMapping(String reader, @Nullable Mapping mapping, ModelLocation at) {
        if (mapping instanceof Mapping.Column column) {
            // One alternative name that may still be found is enough.
            if (column.names().stream().allMatch(name -> removedJoinOf(name).isPresent())) {
                column.names().stream().limit(1).forEach(name -> checkColumn(reader, name, at));
            }
        } else if (mapping instanceof Mapping.Computed computed) {
            ExpressionChecks.inputsOf(computed.expression()).forEach(name -> checkColumn(reader, name, at));
        }
    }

    private void checkColumn(String reader, String column, ModelLocation at) {
        removedJoinOf(column)
                .ifPresent(alias -> at.refuse(reader + " reads " + quote(column) + ", but the join " + quote(alias)
                        + " is no longer in the import. Name another column, or add the join again. If the source"
                        + " itself has a column of that name, write it as " + DatabaseNames.normalize(column)
                        + ". If you mean a nested value, apply the import without this name first."));
    }

    private Optional<String> removedJoinOf(String column) {
        return formerAliases.stream()
                .filter(alias -> anImport.sideOf(column) == 0 && Import.isOfJoin(column, alias))
                .findFirst();
    }
}
