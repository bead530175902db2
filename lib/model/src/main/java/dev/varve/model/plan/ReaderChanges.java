package dev.varve.model.plan;

import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.InputColumns;
import dev.varve.model.InputColumns.InputColumn;
import dev.varve.model.Keywords;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.plan.ChangeCollector.Effect;
import dev.varve.model.plan.PlannedChange.Sign;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds a line for each import that a change of its inputs flows into. It also words what a change of a reading entity does
 * to its past, which Varve derives again from the inputs.
 */
final class ReaderChanges {
    private ReaderChanges() {}

    /** For the entity's reading imports that the current model has too. */
    static void describe(Model current, Model next, Entity reader, ChangeCollector changes) {
        Entity old = current.entity(reader.id()).orElse(null);
        if (old == null) {
            return;
        }
        for (Import anImport : next.readingImports(reader)) {
            List<String> causes = old.importById(anImport.id()).stream()
                    .flatMap(earlier -> Stream.concat(
                            ofEntities(current, next, earlier, anImport),
                            ofColumns(old, InputColumns.of(current, earlier), reader, InputColumns.of(next, anImport))))
                    .distinct()
                    .toList();
            if (!causes.isEmpty()) {
                changes.add(
                        Sign.CHANGE,
                        "inputs of " + reader.slug() + "." + anImport.name(),
                        String.join("; ", causes),
                        wholePast(next, reader));
            }
        }
    }

    /** What a change of a reading import, or of what it reads, does. */
    static Effect wholePast(Model next, Entity reader) {
        return Effect.safe("applies to the whole past, which is derived again from the inputs; versions that stay keep"
                        + " their surrogate keys")
                .below(flowsOn(next, reader));
    }

    /** That a change of the entity's history reaches its readers; empty text if it has none. */
    static String flowsOn(Model next, Entity entity) {
        List<Entity> readers = next.graph().allReadersOf(entity);
        return readers.isEmpty()
                ? ""
                : "that flows on into " + readers.stream().map(Entity::slug).collect(Collectors.joining(", "));
    }

    /**
     * The effect of a change that all of an entity's imports go by, such as a rule.
     *
     * @param otherwise the effect if no import reads entities
     */
    static Effect orWholePast(Effect otherwise, Model next, Entity entity) {
        List<Import> reading = next.readingImports(entity);
        if (reading.isEmpty()) {
            return otherwise;
        }
        return entity.imports().stream().allMatch(anImport -> anImport.source() == null || reading.contains(anImport))
                ? wholePast(next, entity)
                : otherwise.below("in " + named(reading) + ", it applies to the whole past");
    }

    /** The entity's reading imports that give the property a value. */
    static List<Import> importsThatFill(Model next, Entity entity, Property property) {
        return next.readingImports(entity).stream()
                .filter(anImport -> !anImport.omit().contains(property.name()))
                .toList();
    }

    /** A phrase such as "the import main". */
    static String named(List<Import> imports) {
        return (imports.size() == 1 ? "the import " : "the imports ")
                + imports.stream().map(Import::name).collect(Collectors.joining(", "));
    }

    private static Stream<String> ofEntities(Model current, Model next, Import earlier, Import anImport) {
        List<String> causes = new ArrayList<>();
        for (Entity input : next.inputsOf(anImport)) {
            Entity before = current.entity(input.id()).orElse(null);
            if (!earlier.sideNames().contains(input.slug())) {
                continue;
            }
            if (before == null) {
                causes.add(input.slug() + " starts empty with its new business key, and what came from it goes");
            } else if (before.deletes() != input.deletes()) {
                causes.add(input.slug() + " gets deletes: " + Keywords.of(input.deletes()));
            }
        }
        return causes.stream();
    }

    /** Compares the columns that the import reads in both models for the same purpose. */
    private static Stream<String> ofColumns(Entity old, InputColumns before, Entity reader, InputColumns after) {
        Map<List<String>, InputColumn> readBefore = new HashMap<>();
        Map<String, InputColumn> readByDefault = new HashMap<>();
        for (ColumnUse use : ColumnUse.of(old, before.anImport())) {
            before.find(use).ifPresent(column -> {
                readBefore.put(use.names(), column);
                if (readsByDefault(old, before.anImport(), use)) {
                    readByDefault.put(use.id(), column);
                }
            });
        }
        List<String> causes = new ArrayList<>();
        for (ColumnUse use : ColumnUse.of(reader, after.anImport())) {
            // A property without a mapping reads another name once it is renamed, although its import is the same.
            InputColumn earlier = readsByDefault(reader, after.anImport(), use) && readByDefault.containsKey(use.id())
                    ? readByDefault.get(use.id())
                    : readBefore.get(use.names());
            InputColumn column = after.find(use).orElseThrow();
            if (earlier != null && earlier.entity().id() == column.entity().id()) {
                compare(use, earlier, column, causes);
            }
        }
        return causes.stream();
    }

    private static boolean readsByDefault(Entity reader, Import anImport, ColumnUse use) {
        return reader.properties().stream()
                .anyMatch(property -> use.id().equals(ColumnUse.propertyId(property.id()))
                        && !anImport.mappings().containsKey(property.name()));
    }

    private static void compare(ColumnUse use, InputColumn earlier, InputColumn column, List<String> causes) {
        Property before = earlier.property();
        Property property = column.property();
        if (!property.continues(before)) {
            causes.add(use.reader() + " now reads " + column.label() + ", which is not the property that was "
                    + earlier.label());
            return;
        }
        if (before.type() != property.type()) {
            causes.add(column.label() + " becomes " + property.type().word());
        }
        if (!property.key() && before.scd() != property.scd()) {
            causes.add(column.label() + " gets scd " + Keywords.of(property.scd()));
        }
    }
}
