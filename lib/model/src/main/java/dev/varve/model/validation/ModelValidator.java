package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds all problems of a model as users declared it, that is, before it has ids and implicit imports. */
public final class ModelValidator {
    private ModelValidator() {}

    /** Checks the model that is to follow {@code current}. */
    public static List<Finding> check(Model model, Model current) {
        ModelLocation root = new ModelLocation(List.of(), new ArrayList<>());
        model.sources()
                .forEach(source -> SourceChecks.check(source, root.at("sources").at(source.name())));
        ModelLocation entities = root.at("entities");
        for (Entity entity : model.entities()) {
            ModelLocation place = entities.at(entity.slug());
            new EntityChecks(model, entity, place).check();
            for (int i = 0; i < entity.imports().size(); i++) {
                Import anImport = entity.imports().get(i);
                List<String> aliases = RemovedJoinChecks.aliasesIn(current, entity, anImport);
                checkColumns(model, current, entity, anImport, aliases, place.at("imports", i));
            }
        }
        checkTableNames(model, entities);
        EntityCycleChecks.check(model, entities);
        new MirrorChecks(model, current, root).check();
        return List.copyOf(root.findings());
    }

    /**
     * Checks one import of an entity, for an editor. The findings' paths start within the import, as {@code joins, 0, as}
     * does.
     *
     * @param formerAliases those of the joins that the import has had while it was edited
     */
    public static List<Finding> checkImport(Model model, Entity entity, int index, Collection<String> formerAliases) {
        ModelLocation root = new ModelLocation(List.of(), new ArrayList<>());
        ModelLocation place = root.at("imports", index);
        new EntityChecks(model, entity, root).check();
        checkColumns(model, model, entity, entity.imports().get(index), formerAliases, place);
        int depth = place.path().size();
        return root.findings().stream()
                .filter(finding -> Collections.indexOfSubList(finding.path(), place.path()) == 0)
                .map(finding -> new Finding(
                        finding.path().subList(depth, finding.path().size()), finding.message(), finding.warning()))
                .toList();
    }

    /** The model knows the columns of entities. Of other sources' it knows only that a removed join has none. */
    private static void checkColumns(
            Model model,
            Model current,
            Entity entity,
            Import anImport,
            Collection<String> formerAliases,
            ModelLocation place) {
        if (ImportChecks.readsEntities(model, anImport)) {
            InputChecks.check(model, current, entity, anImport, place);
        } else if (!formerAliases.isEmpty()) {
            new RemovedJoinChecks(anImport, formerAliases).check(entity, place);
        }
    }

    private static void checkTableNames(Model model, ModelLocation entities) {
        Map<String, String> owners = new HashMap<>();
        for (Entity entity : model.entities()) {
            String slug = entity.slug();
            for (String name : List.of(
                    DatabaseNames.table(slug), DatabaseNames.resultView(slug), DatabaseNames.currentView(slug))) {
                String other = owners.putIfAbsent(name, slug);
                if (other != null && !other.equals(slug)) {
                    entities.at(slug)
                            .refuse("the entities " + quote(other) + " and " + quote(slug) + " both need the name cor."
                                    + name + " for a table or view. Give one another title or slug.");
                }
            }
        }
    }
}
