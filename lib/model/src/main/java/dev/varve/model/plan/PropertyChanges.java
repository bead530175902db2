package dev.varve.model.plan;

import dev.varve.expression.text.Suggestions;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Keywords;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Scd;
import dev.varve.model.error.Remedy;
import dev.varve.model.plan.ChangeCollector.Effect;
import dev.varve.model.plan.PlannedChange.Sign;
import dev.varve.model.retype.ConversionSurvey;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.Map;

/**
 * Adds the plan's lines for the properties of an entity that keeps its business key.
 *
 * @param predecessors the result of {@link Predecessors#ofProperties}
 * @param children a phrase that says what a loss of versions means for the entity's children; empty if it has none
 */
record PropertyChanges(
        Model next,
        Entity old,
        Entity entity,
        Map<String, Property> predecessors,
        Narrowings narrowings,
        NextFiles nextFiles,
        ChangeCollector changes,
        String children) {
    private static final String VERSIONS_GO = "the versions that only it started go, with their surrogate keys";
    /** For a comparison of two applied versions, which reads no values. */
    private static final Effect UNSURVEYED =
            Effect.lossy("stored values are converted; any that don't fit become null");

    private static final String REPEATS_GO =
            "a version that then equals the one before it goes, with its surrogate key";
    private static final String ZONE_GUESSED =
            "times from topics may be off by their source's time zone, since staging doesn't"
                    + " keep which of them were in UTC; 'varve reprocess' reads those events again";
    private static final String BITS_GUESSED =
            "ones and zeros are read as decimal digits, since the source doesn't show now whether they are bit strings;"
                    + " if they are, run 'varve reprocess' afterwards: ";
    private static final String ERASED_KEYS_MISSED =
            "a forgotten key is recognized only in its old spelling, so one such as 007 can come back as 7; forget those again";
    private static final String ONE_ROW = "each key keeps one row; its other versions go, with their surrogate keys";

    void describe() {
        List<Property> dropped = old.properties().stream()
                .filter(property -> !predecessors.containsValue(property))
                .toList();
        for (Property property : entity.properties()) {
            Property earlier = predecessors.get(property.name());
            if (earlier == null) {
                changes.add(
                        Sign.ADD,
                        subject(property),
                        summary(property),
                        effectOfAdding(property)
                                .and(renameHint(property, dropped))
                                .below(nextFiles.columnsFor(property)));
            } else {
                compare(earlier, property);
            }
        }
        for (Property property : dropped) {
            changes.add(
                    Sign.REMOVE,
                    subject(property),
                    summary(property),
                    lossOf("its column and its values are dropped", property));
        }
        changes.compareOrder(
                "entity " + entity.slug(),
                "properties",
                old.properties(),
                entity.properties().stream()
                        .map(property -> predecessors.getOrDefault(property.name(), property))
                        .toList(),
                EntityChanges.REFOLDED.and("row hashes follow the new order"));
    }

    private Effect effectOfAdding(Property property) {
        List<Import> filling = ReaderChanges.importsThatFill(next, entity, property);
        if (filling.isEmpty()) {
            return Effect.safe("a new column, null until a source states it; no new versions");
        }
        return Effect.safe("a new column, filled for the whole past by " + ReaderChanges.named(filling))
                .and(property.scd() == Scd.SCD2 ? "its past changes become versions" : "");
    }

    private void compare(Property earlier, Property property) {
        String subject = subject(property);
        changes.compare(
                subject,
                "name",
                earlier.name(),
                property.name(),
                earlier.column().equals(property.column())
                        ? Effect.NONE
                        : Effect.safe("the column " + earlier.column() + " is renamed to " + property.column()
                                        + (earlier.type() == property.type() ? " and keeps its history" : ""))
                                .below(nextFiles.formerNamesOf(property))
                                .and(readsAnotherColumn(property))
                                .below(nextFiles.columnsFor(property)));
        changes.compare(
                subject,
                "type",
                earlier.type(),
                property.type(),
                narrowings
                        .madeFor(earlier)
                        .map(narrowing -> narrowing(narrowing, earlier, property))
                        .orElseGet(() -> earlier.type().widensTo(property.type()) ? widening(property) : UNSURVEYED)
                        .below(derivedAgain(earlier, property)));
        if (!property.key()) {
            changes.compare(
                    subject,
                    "scd",
                    earlier.scd(),
                    property.scd(),
                    earlier.scd() == Scd.SCD2
                            ? lossOf("all keys are folded again from staging", earlier)
                                    .and(correctionsThatCount(property.scd()))
                            : EntityChanges.REFOLDED.and(
                                    property.scd() == Scd.SCD2 ? "its past changes become versions" : ""));
        }
        changes.compare(
                subject,
                "expression",
                earlier.expression(),
                property.expression(),
                KeyContinuity.sameExpression(earlier.expression(), property.expression(), predecessors)
                        ? Effect.NONE
                        : ReaderChanges.orWholePast(ImportChanges.FROM_NOW_ON, next, entity)
                                .below(nextFiles.columnsFor(property)));
        if (earlier.unknown() != null || property.unknown() != null) {
            changes.compare(
                    subject,
                    "unknown",
                    earlier.unknownValue(),
                    property.unknownValue(),
                    Effect.safe("only the unknown member changes"));
        }
    }

    /** A property without periods has its first or its last value, so only a correction that reaches there counts. */
    private static String correctionsThatCount(Scd scd) {
        return "of its corrections, only those without " + (scd == Scd.SCD0 ? "a start" : "an end") + " still count";
    }

    /** What a new type means for the imports that read entities; empty text if none fills the property. */
    private String derivedAgain(Property earlier, Property property) {
        List<Import> filling = ReaderChanges.importsThatFill(next, entity, property);
        return filling.isEmpty()
                ? ""
                : "then the whole past of " + ReaderChanges.named(filling) + " is derived again in the new type"
                        + (earlier.type().widensTo(property.type()) ? "" : ", and rows that don't fit are rejected");
    }

    private static Effect widening(Property property) {
        return Effect.safe("stored values are converted in place; versions and surrogate keys stay"
                + (property.type() == ValueType.TEXT
                        ? ", but from now on another spelling of a value is a change"
                        : ""));
    }

    private Effect narrowing(Narrowings.Narrowing narrowing, Property earlier, Property property) {
        ConversionSurvey survey = narrowing.survey();
        Effect effect = survey.lossless() && !narrowing.guessesZone() && !narrowing.mayMissErasedKeys()
                ? Effect.safe(verdict(survey))
                : Effect.lossy(verdict(survey));
        effect = effect.below(narrowing.guessesZone() ? ZONE_GUESSED : "")
                .below(narrowing.mayMissErasedKeys() ? ERASED_KEYS_MISSED : "");
        if (survey.unpadded().any()) {
            effect = effect.below("leading zeros are lost: " + survey.unpadded().examples());
        } else if (survey.respelled().any() && !survey.pointDropped().any()) {
            effect = effect.below("as in a load, " + survey.respelled().examples());
        }
        if (survey.pointDropped().any()) {
            effect = effect.below(
                    "a point is taken to separate thousands, which is wrong for a number from a spreadsheet or from JSON: "
                            + survey.pointDropped().examples());
        }
        if (survey.mayBeBits().any()) {
            effect = effect.below(BITS_GUESSED + survey.mayBeBits().examples());
        }
        if (survey.merged().any()) {
            effect = effect.below(
                    "values of one key become equal: " + survey.merged().examples());
        }
        boolean versionsGo = earlier.scd() == Scd.SCD2
                && (survey.misfits().any() || survey.merged().any());
        effect = versionsGo ? effect.below(REPEATS_GO).and(children) : effect.below("versions and surrogate keys stay");
        return effect.below("from now on a row whose value is no "
                + property.type().word() + " fails its file's load, or is rejected");
    }

    private static String verdict(ConversionSurvey survey) {
        ConversionSurvey.Cases misfits = survey.misfits();
        if (!misfits.any()) {
            return survey.values() == 0
                    ? "it has no stored values to convert"
                    : "all stored values fit, and are converted";
        }
        return "stored values that don't fit are lost and become null (" + misfits.count() + " of " + survey.values()
                + "): " + misfits.examples() + (misfits.count() < survey.values() ? "; the others are converted" : "");
    }

    private Effect lossOf(String what, Property property) {
        if (property.scd() != Scd.SCD2) {
            return Effect.lossy(what);
        }
        return Effect.lossy(what)
                .and(entity.historized() ? VERSIONS_GO : ONE_ROW)
                .and(children);
    }

    /** Warns that an import without a mapping for a renamed property now reads the source column of the new name. */
    private String readsAnotherColumn(Property property) {
        boolean byName = property.expression() == null
                && entity.imports().stream()
                        .anyMatch(anImport -> !next.readsEntities(anImport)
                                && !anImport.mappings().containsKey(property.name())
                                && !anImport.omit().contains(property.name()));
        return byName ? "imports without a mapping for it now read the source column " + property.name() : "";
    }

    private static String renameHint(Property added, List<Property> dropped) {
        String meant = added.was() == null ? added.name() : added.was();
        return Suggestions.nearest(meant, dropped.stream().map(Property::name).toList())
                .map(name -> "if it is " + name + " renamed, " + Remedy.KEEP_RENAMED.of(name))
                .orElse("");
    }

    private String subject(Property property) {
        return "property " + entity.slug() + "." + property.name();
    }

    private static String summary(Property property) {
        return property.type().word() + ", scd " + Keywords.of(property.scd())
                + (property.expression() == null ? "" : ", = " + property.expression());
    }
}
