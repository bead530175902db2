package dev.varve.modelservice.plan;

import dev.varve.core.api.Change.Sign;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Import;
import dev.varve.core.model.Mapping;
import dev.varve.core.model.Model;
import dev.varve.core.model.Property;
import dev.varve.core.model.Source;
import dev.varve.modelservice.modelfile.ModelWriter;
import dev.varve.modelservice.plan.Changes.Effect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Describes what happens to an entity's imports. Users never declared an implicit one, so it has no line. */
final class ImportChanges {
    static final Effect FROM_NOW_ON =
            Effect.safe("applies from now on; for the past, run 'varve reprocess' on streams and load files again");
    private static final Effect NEXT_LOAD = Effect.NONE.and("applies to the next files that are loaded");

    private ImportChanges() {}

    static void describe(Model current, List<Import> old, Model next, Entity entity, Changes changes) {
        List<Import> before = declared(old);
        List<Import> after = declared(entity.imports());
        for (Import feed : after) {
            Import earlier = old.stream()
                    .filter(one -> one.id() == feed.id())
                    .findFirst()
                    .orElse(null);
            if (earlier == null || earlier.source() == null) {
                changes.add(
                        Sign.ADD,
                        subject(entity, feed),
                        summary(feed),
                        earlier == null
                                ? start(next.sourceOf(feed))
                                : Effect.NONE.and("it takes over the keys of the files loaded so far"));
            } else {
                compare(earlier, feed, next.sourceOf(feed), entity, changes);
            }
        }
        for (Import feed : before) {
            if (!ids(after).contains(feed.id())) {
                changes.add(
                        Sign.REMOVE,
                        subject(entity, feed),
                        summary(feed),
                        Effect.safe("the history that it brought stays").and(end(current, feed, entity)));
            }
        }
        changes.compareOrder("entity " + entity.slug(), "imports", ids(before), ids(after), Effect.NONE);
    }

    private static void compare(Import earlier, Import feed, Source source, Entity entity, Changes changes) {
        String subject = subject(entity, feed);
        changes.compare(subject, "name", earlier.name(), feed.name(), Effect.NONE);
        List<String> old = ModelWriter.describe(earlier);
        List<String> next = ModelWriter.describe(feed);
        String gone = only(old, next);
        String come = only(next, old);
        if (gone.isEmpty() && come.isEmpty()) {
            return;
        }
        boolean moved = !earlier.from().equals(feed.from()) || !Objects.equals(earlier.source(), feed.source());
        Effect effect = moved ? Effect.NONE.and("what it has not read before is read from its start") : FROM_NOW_ON;
        String description =
                gone.isEmpty() ? "now with " + come : come.isEmpty() ? "no longer with " + gone : gone + " -> " + come;
        changes.add(Sign.CHANGE, subject, description, source instanceof Source.Files ? NEXT_LOAD : effect);
    }

    private static String only(List<String> these, List<String> others) {
        return these.stream().filter(line -> !others.contains(line)).collect(Collectors.joining(", "));
    }

    /** The import as it reads once properties are renamed, reordered or dropped, which is no change of its own. */
    static Import inNewNames(Import feed, Entity entity, Map<String, Property> before) {
        Map<String, Mapping> mappings = new LinkedHashMap<>();
        List<String> omit = new ArrayList<>();
        for (Property property : entity.properties()) {
            Property earlier = before.get(property.name());
            if (earlier != null && feed.omit().contains(earlier.name())) {
                omit.add(property.name());
            } else if (earlier != null) {
                mappings.computeIfAbsent(
                        property.name(), name -> feed.mappings().get(earlier.name()));
            }
        }
        mappings.computeIfAbsent(Import.SOURCE_SYSTEM, feed.mappings()::get);
        return feed.withMappings(mappings, omit);
    }

    private static Effect start(Source source) {
        if (source instanceof Source.Database) {
            return Effect.safe("the table's rows are read, then its changes");
        }
        return Effect.safe(
                source instanceof Source.Topics
                        ? "the topic is read from its start"
                        : "nothing is read until a file is loaded");
    }

    private static String end(Model current, Import removed, Entity entity) {
        if (!Predecessors.readsFiles(current, removed)) {
            return "its stream ends";
        }
        boolean becomesImplicit = entity.feed(removed.id()).isPresent();
        return becomesImplicit || entity.deletes() == Entity.Deletes.IGNORE
                ? ""
                : "a key that another import's `clear` has dropped, and that only this one still lists, is marked"
                        + " deleted as of now";
    }

    private static List<Import> declared(List<Import> feeds) {
        return feeds.stream().filter(feed -> feed.source() != null).toList();
    }

    private static List<Integer> ids(List<Import> feeds) {
        return feeds.stream().map(Import::id).toList();
    }

    private static String subject(Entity entity, Import feed) {
        return "import " + entity.slug() + "." + feed.name();
    }

    private static String summary(Import feed) {
        return feed.from() + " from " + feed.source();
    }
}
