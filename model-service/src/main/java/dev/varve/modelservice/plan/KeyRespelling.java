package dev.varve.modelservice.plan;

import dev.varve.core.api.Change.Sign;
import dev.varve.core.model.ColumnUse;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Import;
import dev.varve.core.model.Mapping;
import dev.varve.core.model.Model;
import dev.varve.core.model.Names;
import dev.varve.core.model.Property;
import dev.varve.core.model.Relationship;
import dev.varve.core.model.Source;
import dev.varve.core.value.ValueType;
import dev.varve.expression.Expression;
import dev.varve.modelservice.plan.Changes.Effect;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes after which a source row may get another business key, or name another parent, while its entity
 * keeps its history. It follows a key through everything that one import makes it from.
 */
final class KeyRespelling {
    private static final String RESTATE =
            "to move the past along, run 'varve reprocess' on streams, and undo the files' loads and load them again";
    private static final Effect SPLITS_HISTORY = Effect.lossy(
                    "a row that gets another business key this way starts a history of its own, beside the stored one")
            .and(RESTATE);
    private static final Effect CHANGES_PARENT = Effect.lossy(
                    "a row that names its parent differently this way counts as changed, and refers to another key or to -1")
            .and(RESTATE);

    private final Side old;
    private final Side next;
    private final Map<String, Property> before;
    private final Set<String> visited = new HashSet<>();
    private final Set<String> reasons = new LinkedHashSet<>();

    /** One import under one version of the model. */
    private record Side(Entity entity, Import anImport, Source source) {}

    private KeyRespelling(Side old, Side next, Map<String, Property> before) {
        this.old = old;
        this.next = next;
        this.before = before;
    }

    /** Adds a line for the business key and for each relationship that the next model may spell differently. */
    static void describe(
            Model current, Model next, Entity entity, BiPredicate<Entity, Import> hasStaged, Changes changes) {
        Entity old = current.entity(entity.id()).orElse(null);
        if (old == null) {
            return;
        }
        Map<String, Property> before = Predecessors.ofProperties(old, entity);
        Function<List<String>, String> reasons = properties -> entity.imports().stream()
                .flatMap(anImport -> old.feed(anImport.id()).stream().flatMap(earlier -> {
                    KeyRespelling comparison = new KeyRespelling(
                            new Side(old, earlier, current.sourceOf(earlier)),
                            new Side(entity, anImport, next.sourceOf(anImport)),
                            before);
                    properties.forEach(name -> comparison.compareProperty(name, false));
                    return comparison.reasons.isEmpty() || !hasStaged.test(old, earlier)
                            ? Stream.empty()
                            : comparison.reasons.stream();
                }))
                .distinct()
                .collect(Collectors.joining("; "));
        String ofKey = reasons.apply(entity.keys().stream().map(Property::name).toList());
        if (!ofKey.isEmpty()) {
            changes.add(Sign.CHANGE, "key of " + entity.slug(), ofKey, SPLITS_HISTORY);
        }
        for (Relationship relationship : entity.relationships()) {
            boolean continued = old.relationships().stream()
                    .anyMatch(earlier -> earlier.to().equals(relationship.to()));
            String ofVia = continued ? reasons.apply(relationship.via()) : "";
            if (!ofVia.isEmpty()) {
                changes.add(
                        Sign.CHANGE, "via of " + entity.slug() + "." + relationship.column(), ofVia, CHANGES_PARENT);
            }
        }
    }

    /** A property that is new, or omitted on either side, has no two spellings. */
    private void compareProperty(String name, boolean isInput) {
        Property property = next.entity().property(name).orElseThrow();
        Property earlier = before.get(name);
        if (earlier == null
                || !visited.add(name)
                || old.anImport().omit().contains(earlier.name())
                || next.anImport().omit().contains(name)) {
            return;
        }
        compareTypes(earlier.type(), property);
        if (property.type() == ValueType.TIMESTAMP) {
            compareSetting(
                    "timezone",
                    name,
                    old.source().zone().getRules(),
                    next.source().zone().getRules());
        }
        Mapping oldMapping = old.anImport().mappingOf(earlier);
        Mapping mapping = next.anImport().mappingOf(property);
        if (oldMapping == null && mapping == null) {
            compareDerived(earlier, property);
        } else if (oldMapping instanceof Mapping.Column oldColumn && mapping instanceof Mapping.Column column) {
            compareColumns(earlier, oldColumn, property, column);
            compareReading(name, property.type(), isInput || !property.key(), column);
        } else if (oldMapping instanceof Mapping.Computed oldComputed
                && mapping instanceof Mapping.Computed computed
                && BusinessKeys.sameOverColumns(oldComputed.expression(), computed.expression())
                && oldComputed.aggregate() == computed.aggregate()) {
            Expression.compile(computed.expression())
                    .inputs()
                    .forEach(input -> compareReading(name, ValueType.TEXT, true, Mapping.Column.named(input)));
        } else {
            reasons.add(importTitle() + " maps " + name + " differently");
        }
    }

    /** Only an integer has the same text as a decimal. As text, 007 stays 007. */
    private void compareTypes(ValueType earlier, Property property) {
        ValueType type = property.type();
        if (earlier != type && !(earlier == ValueType.INTEGER && type == ValueType.DECIMAL)) {
            reasons.add(property.name() + " becomes " + type.word()
                    + (type == ValueType.TEXT
                            ? ", which keeps a source's spelling where " + earlier.word() + " had one of its own"
                            : ", which is spelled otherwise than " + earlier.word()));
        }
    }

    private void compareDerived(Property earlier, Property property) {
        String expression = Objects.requireNonNull(property.expression());
        if (BusinessKeys.sameExpression(earlier.expression(), expression, before)) {
            Expression.compile(expression).inputs().forEach(input -> compareProperty(input, true));
        } else {
            reasons.add(property.name() + " has another expression");
        }
    }

    /**
     * A column stays the same if its mapping keeps one of its names, or if it is renamed with its property. Neither
     * holds for a name that was read as something else.
     */
    private void compareColumns(Property earlier, Mapping.Column oldColumn, Property property, Mapping.Column column) {
        Set<String> oldNames = comparable(oldColumn.names().stream());
        Set<String> added = comparable(column.names().stream());
        boolean keepsName = added.removeAll(oldNames);
        boolean renamed =
                !earlier.column().equals(property.column()) && added.equals(comparable(Stream.of(property.name())));
        Set<String> read = comparable(
                ColumnUse.of(
                                old.entity(),
                                old.anImport(),
                                text -> Expression.compile(text).inputs())
                        .stream()
                        .flatMap(use -> use.names().stream()));
        if (!(keepsName || renamed) || added.stream().anyMatch(read::contains)) {
            reasons.add("%s reads %s from %s, not from %s (for a column that was only renamed, list both names)"
                    .formatted(
                            importTitle(),
                            property.name(),
                            String.join(" or ", column.names()),
                            String.join(" or ", oldColumn.names())));
        } else if (!oldColumn.withNames(column.names()).equals(column)) {
            reasons.add(importTitle() + " reads " + property.name() + " with another unit, scale or aggregate");
        }
    }

    /** {@code mayBeNull} is false for a column that is a key by itself, where a null gives a bad row and no key. */
    private void compareReading(String property, ValueType type, boolean mayBeNull, Mapping.Column column) {
        compareJoins(property, column.names());
        if (!(old.source() instanceof Source.Files earlier && next.source() instanceof Source.Files files)) {
            return;
        }
        if (mayBeNull) {
            compareSetting("null_values", property, earlier.nullValues(), files.nullValues());
        }
        // Only one of the two marks makes a whole number of 1.234, so naming that one changes no integer.
        boolean namesMark = earlier.decimal() != null && files.decimal() != null;
        if (type == ValueType.DECIMAL || column.unit() != null || (type == ValueType.INTEGER && namesMark)) {
            compareSetting("decimal", property, earlier.decimal(), files.decimal());
        } else if (type == ValueType.DATE || type == ValueType.TIMESTAMP) {
            compareSetting("date_format", property, earlier.dateFormat(), files.dateFormat());
        } else if (type == ValueType.TEXT) {
            compareSetting("encoding", property, earlier.encoding(), files.encoding());
        }
    }

    /** Compares the joins that those columns come through. A join's own left column is none of its partner's. */
    private void compareJoins(String property, List<String> columns) {
        for (ColumnUse.Candidate candidate : ColumnUse.candidates(old.anImport(), columns)) {
            Import.Join join =
                    candidate.side() == 0 ? null : old.anImport().joins().get(candidate.side() - 1);
            if (join == null
                    || (candidate.loose() && comparable(join.left().stream()).containsAll(comparable(columns.stream())))
                    || !visited.add("join " + join.alias())) {
                continue;
            }
            if (next.anImport().joins().stream().anyMatch(other -> findsSamePartners(join, other))) {
                compareJoins(property, join.left());
            } else {
                reasons.add(
                        importTitle() + " changes the join " + join.alias() + ", which " + property + " comes from");
            }
        }
    }

    private static boolean findsSamePartners(Import.Join one, Import.Join other) {
        return one.equals(new Import.Join(other.from(), other.alias(), other.left(), other.right(), one.inner()));
    }

    private void compareSetting(String setting, String property, @Nullable Object earlier, @Nullable Object later) {
        if (!Objects.equals(earlier, later)) {
            reasons.add(importTitle() + " reads " + property + " with another `" + setting + "`");
        }
    }

    private String importTitle() {
        return "the import " + next.anImport().name();
    }

    /** Case and spacing don't tell columns apart, but a name such as {@code %} stands for itself. */
    private static Set<String> comparable(Stream<String> names) {
        return names.map(name -> Names.database(name).isEmpty() ? name : Names.database(name))
                .collect(Collectors.toCollection(HashSet::new));
    }
}
