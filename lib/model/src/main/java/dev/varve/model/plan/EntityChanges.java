package dev.varve.model.plan;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Keywords;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Rule;
import dev.varve.model.Scd;
import dev.varve.model.plan.ChangeCollector.Effect;
import dev.varve.model.plan.PlannedChange.Sign;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Adds the plan's lines for one entity of the next model: that it is new, starts over with a new business key, or
 * changes its settings, relationships or rules. {@link PropertyChanges} and {@link ImportChanges} add the rest.
 */
final class EntityChanges {
    static final Effect REFOLDED =
            Effect.safe("all keys are folded again from staging; versions keep their surrogate keys");
    private static final Effect VERSIONS_GO =
            Effect.lossy("all keys are folded again from staging; versions can go, and their surrogate keys with them");
    private static final Effect FROM_NOW_ON = Effect.NONE.and("rows are checked this way from now on");

    private final Model current;
    private final Model next;
    private final Entity entity;
    private final Narrowings narrowings;
    private final NextFiles nextFiles;
    private final ChangeCollector changes;
    private final String subject;

    EntityChanges(Model current, Model next, Entity entity, Narrowings narrowings, ChangeCollector changes) {
        this.current = current;
        this.next = next;
        this.entity = entity;
        this.narrowings = narrowings;
        this.nextFiles = new NextFiles(current.entity(entity.id()).orElse(null), next, entity);
        this.changes = changes;
        this.subject = "entity " + entity.slug();
    }

    void describe() {
        Entity old = current.entity(entity.slug()).orElse(null);
        if (old == null) {
            changes.add(
                    Sign.ADD,
                    subject,
                    summary(),
                    Effect.safe("creates cor." + DatabaseNames.table(entity.slug()) + " and its views"));
            describeAsNew();
        } else if (old.id() != entity.id()) {
            changes.add(
                    Sign.CHANGE,
                    subject,
                    "new business key: " + keyChange(old),
                    Effect.lossy("all its history is dropped and it starts empty, with " + summary()
                                    + (next.readingImports(entity).isEmpty()
                                            ? "; files must be loaded again"
                                            : "; its inputs are read again, and any files must be loaded again"))
                            .and(children("lose their references until then"))
                            .below(keysThatChange(old)));
            describeAsNew();
        } else if (!old.equals(entity)) {
            Map<String, Property> predecessors = Predecessors.ofProperties(old, entity);
            settings(old, predecessors);
            new PropertyChanges(
                            next,
                            old,
                            entity,
                            predecessors,
                            narrowings,
                            nextFiles,
                            changes,
                            children("are folded again too"))
                    .describe();
            relationships(old, predecessors);
            rules(old);
            List<Import> imports = old.imports().stream()
                    .map(anImport -> ImportChanges.inNewNames(anImport, entity, predecessors))
                    .toList();
            ImportChanges.describe(current, imports, next, entity, nextFiles, changes);
        }
    }

    private void describeAsNew() {
        for (Relationship relationship : entity.relationships()) {
            changes.add(Sign.ADD, subject(relationship), summary(relationship), Effect.safe(meaning(relationship)));
        }
        ImportChanges.describe(current, List.of(), next, entity, nextFiles, changes);
    }

    private String summary() {
        String others = entity.properties().stream()
                .filter(property -> !property.key())
                .collect(Collectors.groupingBy(Property::scd, () -> new EnumMap<>(Scd.class), Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> ", " + count.getValue() + " " + count.getKey()
                        + (count.getValue() == 1 ? " property" : " properties"))
                .collect(Collectors.joining());
        return "key " + keys(entity) + others;
    }

    private String keyChange(Entity old) {
        return keys(old).equals(keys(entity))
                ? keys(entity) + " is derived from a property that changes"
                : keys(old) + " -> " + keys(entity);
    }

    /** Says why a narrower type of a key doesn't keep the history. */
    private String keysThatChange(Entity old) {
        return old.keys().stream()
                .flatMap(key -> narrowings.madeFor(key).stream())
                .map(Narrowings.Narrowing::survey)
                .filter(survey -> !survey.lossless())
                .map(survey -> "the history would stay if every stored key kept its spelling, but "
                        + (survey.misfits().any() ? survey.misfits() : survey.respelled()).examples())
                .findFirst()
                .orElse("");
    }

    private static String keys(Entity entity) {
        return entity.keys().stream()
                .map(key -> key.name() + " " + key.type().word()
                        + (key.expression() == null ? "" : " = " + key.expression()))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    /**
     * A phrase such as "its children (order, invoice) are folded again too", or empty text if no other entity refers to
     * it.
     */
    private String children(String consequence) {
        List<String> children = next.graph().children(entity).stream()
                .filter(child -> child.id() != entity.id())
                .map(Entity::slug)
                .toList();
        return children.isEmpty() ? "" : "its children (" + String.join(", ", children) + ") " + consequence;
    }

    private void settings(Entity old, Map<String, Property> predecessors) {
        changes.compare(subject, "title", old.title(), entity.title(), Effect.NONE);
        if (!Objects.equals(old.description(), entity.description())) {
            changes.add(Sign.CHANGE, subject, "its description", Effect.NONE);
        }
        changes.compare(
                subject,
                "default scd",
                old.scd(),
                entity.scd(),
                Effect.safe("holds for the properties and relationships that state none"));
        changes.compare(
                subject,
                "delta_detection",
                old.deltaDetection(),
                entity.deltaDetection(),
                Effect.safe("the hash columns are "
                        + (entity.deltaDetection() == Entity.DeltaDetection.HASH ? "added" : "dropped")
                        + "; versions and surrogate keys stay"));
        changes.compare(subject, "foreign_keys", old.foreignKeys(), entity.foreignKeys(), Effect.NONE);

        // Either direction can lose versions. Ignoring deletes removes those that deletes started. Marking them removes
        // those that a parent's new versions, or a file with `mode: update`, started while the key was deleted.
        changes.compare(
                subject,
                "deletes",
                old.deletes(),
                entity.deletes(),
                (old.historized() ? VERSIONS_GO : REFOLDED).and(children("are folded again too")));

        boolean followed = old.relationships().stream().anyMatch(old::follows);
        String effective = entity.effective();
        if (!Objects.equals(
                old.effective(), effective == null ? null : Predecessors.formerName(effective, predecessors))) {
            boolean follows = entity.relationships().stream().anyMatch(entity::follows);
            changes.add(
                    Sign.CHANGE,
                    subject,
                    "effective: " + Objects.toString(old.effective(), "(none)") + " -> "
                            + Objects.toString(effective, "(none)"),
                    (followed ? VERSIONS_GO : REFOLDED)
                            .and(follows ? "each new version of a parent starts a version of its children here" : ""));
        }
    }

    private void relationships(Entity old, Map<String, Property> predecessors) {
        for (Relationship relationship : entity.relationships()) {
            Relationship earlier = withColumn(old, relationship.column()).orElse(null);
            if (earlier == null) {
                changes.add(
                        Sign.ADD, subject(relationship), summary(relationship), REFOLDED.and(meaning(relationship)));
            } else if (!earlier.equals(withOldNames(relationship, predecessors))) {
                changes.add(
                        Sign.CHANGE,
                        subject(relationship),
                        summary(earlier) + " -> " + summary(relationship),
                        (losesVersions(old, earlier, predecessors) ? VERSIONS_GO : REFOLDED)
                                .and(meaning(relationship)));
            }
        }
        for (Relationship earlier : old.relationships()) {
            if (withColumn(entity, earlier.column()).isEmpty()) {
                changes.add(
                        Sign.REMOVE,
                        subject(earlier),
                        summary(earlier),
                        (losesVersions(old, earlier, predecessors) ? VERSIONS_GO : REFOLDED)
                                .and("its column is dropped"));
            }
        }
        changes.compareOrder(
                subject,
                "relationships",
                old.relationships().stream().map(Relationship::column).toList(),
                entity.relationships().stream().map(Relationship::column).toList(),
                Effect.NONE);
    }

    /**
     * Whether the old relationship started a version for each new version of its parent, and no relationship to that
     * parent through the same properties does so any more. A mere change of role loses nothing.
     */
    private boolean losesVersions(Entity old, Relationship earlier, Map<String, Property> predecessors) {
        return old.follows(earlier)
                && entity.relationships().stream()
                        .filter(entity::follows)
                        .map(relationship -> withOldNames(relationship, predecessors))
                        .noneMatch(same ->
                                same.to().equals(earlier.to()) && same.via().equals(earlier.via()));
    }

    /** The relationship with its {@code via} properties under their old names, for comparison with the old model. */
    private static Relationship withOldNames(Relationship relationship, Map<String, Property> predecessors) {
        List<String> via = relationship.via().stream()
                .map(name -> Predecessors.formerName(name, predecessors))
                .toList();
        return new Relationship(relationship.to(), relationship.role(), via, relationship.scd());
    }

    private static Optional<Relationship> withColumn(Entity entity, String column) {
        return entity.relationships().stream()
                .filter(relationship -> relationship.column().equals(column))
                .findFirst();
    }

    private String subject(Relationship relationship) {
        return "relationship " + entity.slug() + "." + relationship.column();
    }

    private static String summary(Relationship relationship) {
        return "to " + relationship.to() + (relationship.role() == null ? "" : " as " + relationship.role()) + " via "
                + String.join(", ", relationship.via()) + ", scd " + Keywords.of(relationship.scd());
    }

    private String meaning(Relationship relationship) {
        String parent = relationship.to();
        if (entity.effective() != null) {
            return "refers to the version of " + parent + " that was valid at " + entity.effective();
        }
        return switch (relationship.scd()) {
            case SCD0 -> "refers to the version of " + parent + " that was valid when the key was first seen";
            case SCD1 -> "refers to the last version of " + parent;
            case SCD2 ->
                "passes versions on: each new version of " + parent + " starts a version of its children in "
                        + entity.slug();
        };
    }

    private void rules(Entity old) {
        Effect checked = ReaderChanges.orWholePast(FROM_NOW_ON, next, entity);
        for (Rule rule : entity.rules()) {
            Optional<Rule> earlier = named(old, rule.name());
            if (earlier.isEmpty()) {
                changes.add(Sign.ADD, subject(rule), summary(rule), checked);
            } else if (!earlier.get().equals(rule)) {
                changes.add(Sign.CHANGE, subject(rule), summary(earlier.get()) + " -> " + summary(rule), checked);
            }
        }
        old.rules().stream()
                .filter(rule -> named(entity, rule.name()).isEmpty())
                .forEach(rule -> changes.add(
                        Sign.REMOVE,
                        subject(rule),
                        summary(rule),
                        ReaderChanges.orWholePast(Effect.NONE, next, entity)));
        changes.compareOrder(
                subject,
                "rules",
                old.rules().stream().map(Rule::name).toList(),
                entity.rules().stream().map(Rule::name).toList(),
                Effect.NONE);
    }

    private static Optional<Rule> named(Entity entity, String name) {
        return entity.rules().stream().filter(rule -> rule.name().equals(name)).findFirst();
    }

    private String subject(Rule rule) {
        return "rule " + entity.slug() + "." + rule.name();
    }

    private static String summary(Rule rule) {
        return Keywords.of(rule.action()) + " unless " + rule.check();
    }
}
