package dev.varve.model.plan;

import dev.varve.expression.Expression;
import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Retype;
import dev.varve.model.Source;
import dev.varve.model.retype.ConversionSurvey;
import dev.varve.model.retype.ReadingChoice;
import dev.varve.model.retype.StagedValues;
import dev.varve.model.value.EventEncoding;
import dev.varve.model.value.ValueType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One plan's changes to a type that may not hold all of a property's values. Each reads the entity's whole staging, so it
 * is worked out once.
 */
final class Narrowings {
    private final Model current;
    private final ImportPast past;
    private final Map<Integer, Narrowing> byFormerId = new HashMap<>();

    /**
     * @param retypes all of the property's, with this one last
     * @param guessesZone whether some times may be put in the wrong zone. Only an event's schema says whether a time is in
     *     UTC or in its source's {@code timezone}, and staging doesn't keep that.
     * @param mayMissErasedKeys whether it is a key of an entity with erased keys. Only their digests are kept, so no survey
     *     can tell whether they keep their spelling.
     */
    record Narrowing(List<Retype> retypes, ConversionSurvey survey, boolean guessesZone, boolean mayMissErasedKeys) {}

    Narrowings(Model current, ImportPast past) {
        this.current = current;
        this.past = past;
    }

    /** Empty unless {@link #of} was asked for that property of the current model. */
    Optional<Narrowing> madeFor(Property earlier) {
        return Optional.ofNullable(byFormerId.get(earlier.id()));
    }

    /** @param successors the declared import that continues each old one, by the old one's id */
    Narrowing of(Entity old, Property earlier, Model declared, Map<Integer, Import> successors, Property property) {
        return byFormerId.computeIfAbsent(earlier.id(), id -> {
            ValueType from = earlier.type();
            ValueType to = property.type();
            Map<Integer, ReadingChoice> choices = new HashMap<>();
            // The settings of a removed file import are no longer known, so its values alone decide their form.
            Mapping anyColumn = Mapping.Column.named(property.name());
            old.removedImports()
                    .keySet()
                    .forEach(removed ->
                            choices.put(removed, new ReadingChoice(from, to, Source.Files.DEFAULT, anyColumn, null)));
            for (Import before : old.imports()) {
                Import after = successors.get(before.id());
                Source source = after == null ? current.sourceOf(before) : declared.sourceOf(after);
                Mapping mapping = after == null ? before.mappingOf(earlier) : after.mappingOf(property);
                choices.put(
                        before.id(), new ReadingChoice(from, to, source, mapping, encoding(before, earlier, mapping)));
            }
            if (to == ValueType.TIMESTAMP && isDerivedFromTimestamp(old, earlier)) {
                choices.clear(); // its texts are in UTC already, whatever their source's zone
            }
            StagedValues values = past.stagedValues(old, earlier);
            Map<Integer, Retype.Reading> readings = ReadingChoice.settle(choices, values);
            ConversionSurvey survey = ConversionSurvey.of(
                    property.withRetypes(after(earlier, new Retype(id, from, to, readings, false))), values);
            boolean guessesZone = to == ValueType.TIMESTAMP
                    && survey.values() > survey.misfits().count()
                    && old.imports().stream()
                            .anyMatch(before -> choices.containsKey(before.id())
                                    && readsTopicsOutsideUtc(before, declared, successors));
            return new Narrowing(
                    after(earlier, new Retype(id, from, to, readings, survey.lossless())),
                    survey,
                    guessesZone,
                    property.key() && past.hasErasedKeys(old));
        });
    }

    /** How events encoded what the import has stored; null unless that came straight from a column of events. */
    private @Nullable EventEncoding encoding(Import before, Property earlier, @Nullable Mapping nextMapping) {
        if (current.readsFiles(before)
                || current.readsEntities(before)
                || !ReadingChoice.storesAsWritten(earlier.type())
                || !(before.mappingOf(earlier) instanceof Mapping.Column column)) {
            return null;
        }
        // A unit or a scale has decoded the value before it was stored, or says how a number is to be read now.
        boolean counts = nextMapping instanceof Mapping.Column next && next.unit() != null;
        if (column.unit() != null || column.scale() != null || counts) {
            return EventEncoding.TEXT;
        }
        return ColumnUse.candidates(before, column.names()).stream()
                .map(candidate -> past.encodingOf(before, candidate))
                .filter(encoding -> encoding != EventEncoding.UNKNOWN)
                .findFirst()
                .orElse(EventEncoding.UNKNOWN);
    }

    private boolean readsTopicsOutsideUtc(Import before, Model declared, Map<Integer, Import> successors) {
        Import after = successors.get(before.id());
        Source source = after == null ? current.sourceOf(before) : declared.sourceOf(after);
        return source instanceof Source.Topics && !source.zone().getRules().equals(ZoneOffset.UTC.getRules());
    }

    private static boolean isDerivedFromTimestamp(Entity entity, Property property) {
        String expression = property.expression();
        return expression != null
                && Expression.compile(expression).inputs().stream()
                        .flatMap(name -> entity.property(name).stream())
                        .anyMatch(
                                input -> input.type() == ValueType.TIMESTAMP || isDerivedFromTimestamp(entity, input));
    }

    /** The property's changes of type, and then one more. */
    static List<Retype> after(Property earlier, Retype next) {
        List<Retype> retypes = new ArrayList<>(earlier.retypes());
        if (retypes.isEmpty() && earlier.wasTimestamp()) {
            // The first release recorded no more than this flag.
            retypes.add(Retype.widening(earlier.id(), ValueType.TIMESTAMP, ValueType.TEXT));
        }
        retypes.add(next);
        return List.copyOf(retypes);
    }
}
