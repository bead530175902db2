package dev.varve.model.plan;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Source;
import dev.varve.model.file.ModelWriter;
import dev.varve.model.plan.ChangeCollector.Effect;
import dev.varve.model.plan.PlannedChange.Sign;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Adds the plan's lines for an entity's imports. The implicit import gets none, as users never declared it. */
final class ImportChanges {
    static final Effect FROM_NOW_ON =
            Effect.safe("applies from now on; for the past, run 'varve reprocess' on streams and load files again");
    private static final Effect NEXT_LOAD = Effect.NONE.and("applies to the next files that are loaded");

    private ImportChanges() {}

    static void describe(
            Model current, List<Import> old, Model next, Entity entity, NextFiles nextFiles, ChangeCollector changes) {
        List<Import> before = declared(old);
        List<Import> after = declared(entity.imports());
        for (Import anImport : after) {
            Import earlier = old.stream()
                    .filter(one -> one.id() == anImport.id())
                    .findFirst()
                    .orElse(null);
            if (earlier == null || earlier.source() == null) {
                Effect effect = earlier == null
                        ? effectOfAdding(next.sourceOf(anImport))
                        : Effect.NONE.and("it takes over the keys of the files loaded so far");
                changes.add(
                        Sign.ADD,
                        subject(entity, anImport),
                        summary(anImport),
                        effect.below(nextFiles.columnsOf(anImport)));
            } else {
                compare(earlier, anImport, next, entity, nextFiles, changes);
            }
        }
        for (Import anImport : before) {
            if (!ids(after).contains(anImport.id())) {
                changes.add(
                        Sign.REMOVE,
                        subject(entity, anImport),
                        summary(anImport),
                        Effect.safe("the history that it brought stays")
                                .and(effectOfRemoving(current, anImport, entity))
                                .and(entity.importById(anImport.id()).isPresent() ? nextFiles.columnsOfUploads() : ""));
            }
        }
        changes.compareOrder("entity " + entity.slug(), "imports", ids(before), ids(after), Effect.NONE);
    }

    private static void compare(
            Import earlier, Import anImport, Model next, Entity entity, NextFiles nextFiles, ChangeCollector changes) {
        String subject = subject(entity, anImport);
        changes.compare(subject, "name", earlier.name(), anImport.name(), Effect.NONE);
        List<String> old = ModelWriter.describe(earlier);
        List<String> lines = ModelWriter.describe(anImport);
        String removed = linesOnlyIn(old, lines);
        String added = linesOnlyIn(lines, old);
        if (removed.isEmpty() && added.isEmpty()) {
            return;
        }
        String description = removed.isEmpty()
                ? "now with " + added
                : added.isEmpty() ? "no longer with " + removed : removed + " -> " + added;
        changes.add(Sign.CHANGE, subject, description, effectOfChanging(earlier, anImport, next, entity, nextFiles));
    }

    private static Effect effectOfChanging(
            Import earlier, Import anImport, Model next, Entity entity, NextFiles nextFiles) {
        boolean refiltered = !Objects.equals(earlier.where(), anImport.where());
        if (next.readsFiles(anImport)) {
            return NEXT_LOAD
                    .below(refiltered ? effectOfFilter(anImport, entity, "when a file has their rows") : "")
                    .below(nextFiles.columnsOf(anImport));
        }
        if (next.readsEntities(anImport)) {
            return ReaderChanges.wholePast(next, entity);
        }
        boolean moved = !earlier.from().equals(anImport.from()) || !Objects.equals(earlier.source(), anImport.source());
        if (moved) {
            return Effect.NONE.and("what it has not read before is read from its start");
        }
        String when = next.sourceOf(anImport) instanceof Source.Database
                ? "at once, since the table is read again"
                : "when their rows next change";
        return FROM_NOW_ON.below(refiltered ? effectOfFilter(anImport, entity, when) : "");
    }

    /** What a filter that is new, changed or gone does to the keys that it judges otherwise than before. */
    private static String effectOfFilter(Import anImport, Entity entity, String when) {
        boolean deletes = anImport.where() != null && entity.deletes() == Entity.Deletes.MARK;
        return "keys that now pass are added" + (deletes ? ", and those that now fail are marked deleted, " : " ")
                + when + "; earlier versions stay";
    }

    private static String linesOnlyIn(List<String> these, List<String> others) {
        return these.stream().filter(line -> !others.contains(line)).collect(Collectors.joining(", "));
    }

    /**
     * Rewrites an old import for the entity's new properties. Comparing that with the new import then shows no change
     * where properties were only renamed, reordered or dropped.
     */
    static Import inNewNames(Import anImport, Entity entity, Map<String, Property> predecessors) {
        Map<String, Mapping> mappings = new LinkedHashMap<>();
        List<String> omit = new ArrayList<>();
        for (Property property : entity.properties()) {
            Property earlier = predecessors.get(property.name());
            if (earlier != null && anImport.omit().contains(earlier.name())) {
                omit.add(property.name());
            } else if (earlier != null) {
                mappings.computeIfAbsent(
                        property.name(), name -> anImport.mappings().get(earlier.name()));
            }
        }
        mappings.computeIfAbsent(Import.SOURCE_SYSTEM, anImport.mappings()::get);
        return anImport.withMappings(mappings, omit);
    }

    private static Effect effectOfAdding(Source source) {
        return Effect.safe(source.match(
                database -> "the table's rows are read, then its changes",
                topics -> "the topic is read from its start",
                files -> "nothing is read until a file is loaded",
                entities -> "the whole history of its inputs is read, then their changes"));
    }

    private static String effectOfRemoving(Model current, Import removed, Entity entity) {
        if (current.readsEntities(removed)) {
            return "it stops following " + String.join(", ", new LinkedHashSet<>(removed.sideNames()))
                    + ", so no later change, correction or `forget` there reaches that history";
        }
        if (!current.readsFiles(removed)) {
            return "its stream ends";
        }
        boolean becomesImplicit = entity.importById(removed.id()).isPresent();
        return becomesImplicit || entity.deletes() == Entity.Deletes.IGNORE
                ? ""
                : "a key that another import's `clear` has dropped, and that only this one still lists, is marked"
                        + " deleted as of now";
    }

    private static List<Import> declared(List<Import> imports) {
        return imports.stream().filter(anImport -> anImport.source() != null).toList();
    }

    private static List<Integer> ids(List<Import> imports) {
        return imports.stream().map(Import::id).toList();
    }

    private static String subject(Entity entity, Import anImport) {
        return "import " + entity.slug() + "." + anImport.name();
    }

    private static String summary(Import anImport) {
        return anImport.from() + " from " + anImport.source();
    }
}
