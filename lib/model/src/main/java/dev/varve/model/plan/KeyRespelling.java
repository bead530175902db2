package dev.varve.model.plan;

import dev.varve.expression.Expression;
import dev.varve.model.ColumnUse;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Source;
import dev.varve.model.plan.ChangeCollector.Effect;
import dev.varve.model.plan.PlannedChange.Sign;
import dev.varve.model.value.ValueType;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes after which a source row may get another business key, or name another parent, while its entity
 * keeps its history. It follows a key through everything that one import makes it from. An import that reads entities
 * splits no history, since its whole past is derived again.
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

    /** The reasons that are a wider type. */
    private final Set<String> widenings = new LinkedHashSet<>();

    private final ImportPast past;

    /** One import under one version of the model. */
    private record Side(Entity entity, Import anImport, Source source) {}

    private KeyRespelling(Side old, Side next, Map<String, Property> before, ImportPast past) {
        this.old = old;
        this.next = next;
        this.before = before;
        this.past = past;
    }

    /**
     * Adds a line for the business key and for each relationship that the next model may spell differently. For a
     * {@code via} only a wider type counts: another mapping is how references are mended, and splits no history.
     */
    static void describe(Model current, Model next, Entity entity, ImportPast past, ChangeCollector changes) {
        Entity old = current.entity(entity.id()).orElse(null);
        if (old == null) {
            return;
        }
        Map<String, Property> before = Predecessors.ofProperties(old, entity);
        BiFunction<List<String>, Function<KeyRespelling, Set<String>>, String> explain =
                (properties, counted) -> entity.imports().stream()
                        .filter(anImport -> !next.readsEntities(anImport))
                        .flatMap(anImport -> old.importById(anImport.id()).stream()
                                .flatMap(earlier -> {
                                    KeyRespelling comparison = new KeyRespelling(
                                            new Side(old, earlier, current.sourceOf(earlier)),
                                            new Side(entity, anImport, next.sourceOf(anImport)),
                                            before,
                                            past);
                                    properties.forEach(name -> comparison.compareProperty(name, false));
                                    Set<String> found = counted.apply(comparison);
                                    return found.isEmpty() || comparison.stagedKeys() == StagedKeys.NONE
                                            ? Stream.empty()
                                            : found.stream();
                                }))
                        .distinct()
                        .collect(Collectors.joining("; "));
        String ofKey =
                explain.apply(entity.keys().stream().map(Property::name).toList(), comparison -> comparison.reasons);
        if (!ofKey.isEmpty()) {
            changes.add(Sign.CHANGE, "key of " + entity.slug(), ofKey, SPLITS_HISTORY);
        }
        for (Relationship relationship : entity.relationships()) {
            boolean continued = old.relationships().stream()
                    .anyMatch(earlier -> earlier.to().equals(relationship.to()));
            String ofVia = continued ? explain.apply(relationship.via(), comparison -> comparison.widenings) : "";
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
        Mapping oldMapping = old.anImport().mappingOf(earlier);
        // A narrower type converts the stored values just as it will read the next ones.
        if (isInput || earlier.type().widensTo(property.type())) {
            compareTypes(earlier.type(), property, !isInput && oldMapping instanceof Mapping.Column);
        }
        if (property.type() == ValueType.TIMESTAMP) {
            compareSetting(
                    "timezone",
                    name,
                    old.source().zone().getRules(),
                    next.source().zone().getRules());
        }
        Mapping mapping = next.anImport().mappingOf(property);
        if (oldMapping == null && mapping == null) {
            compareDerived(earlier, property);
        } else if (oldMapping instanceof Mapping.Column oldColumn && mapping instanceof Mapping.Column column) {
            // A property without a mapping reads the column of its name, so `was` says that the column is renamed too.
            boolean renamedByWas = !old.anImport().mappings().containsKey(earlier.name())
                    && !next.anImport().mappings().containsKey(name);
            compareColumns(name, oldColumn, column, renamedByWas);
            compareReading(name, property.type(), isInput || !property.key(), oldColumn);
        } else if (oldMapping instanceof Mapping.Computed oldComputed
                && mapping instanceof Mapping.Computed computed
                && sameButForRenames(oldComputed.expression(), computed.expression())
                && oldComputed.aggregate() == computed.aggregate()) {
            Expression.compile(oldComputed.expression())
                    .inputs()
                    .forEach(input -> compareReading(name, ValueType.TEXT, true, Mapping.Column.named(input)));
        } else {
            reasons.add(importTitle() + " maps " + name + " differently");
        }
    }

    /**
     * Only an integer has the same text as a decimal. As text, 007 stays 007; staging knows whether a source has written
     * such an integer, if a key or {@code via} takes it straight from a column.
     */
    private void compareTypes(ValueType earlier, Property property, boolean straightFromColumn) {
        ValueType type = property.type();
        if (earlier == type
                || (earlier == ValueType.INTEGER
                        && (type == ValueType.DECIMAL
                                || (type == ValueType.TEXT
                                        && straightFromColumn
                                        && stagedKeys() == StagedKeys.PLAIN)))) {
            return;
        }
        String reason = property.name() + " becomes " + type.word()
                + (type == ValueType.TEXT
                        ? ", which keeps a source's spelling where " + earlier.word() + " had one of its own"
                        : ", which is spelled otherwise than " + earlier.word());
        reasons.add(reason);
        widenings.add(reason);
    }

    private void compareDerived(Property earlier, Property property) {
        String expression = Objects.requireNonNull(property.expression());
        if (KeyContinuity.sameExpression(earlier.expression(), expression, before)) {
            Expression.compile(expression).inputs().forEach(input -> compareProperty(input, true));
        } else {
            reasons.add(property.name() + " has another expression");
        }
    }

    private void compareColumns(
            String property, Mapping.Column oldColumn, Mapping.Column column, boolean renamedByWas) {
        if (!sameColumn(oldColumn.names(), column.names(), renamedByWas)) {
            reasons.add("%s reads %s from %s, not from %s"
                    .formatted(
                            importTitle(),
                            property,
                            String.join(" or ", column.names()),
                            String.join(" or ", oldColumn.names())));
        } else if (!oldColumn.withNames(column.names()).equals(column)) {
            reasons.add(importTitle() + " reads " + property + " with another unit, scale or aggregate");
        }
    }

    /**
     * Whether the names still mean the column that the old names meant. A new name might be another column, whose values
     * would start new keys. So it needs evidence of a rename: the model says so, by `was` or by listing the old name
     * beside it, or the source has lost the old column. It must also be on the same side of a join, and not be read already.
     */
    private boolean sameColumn(List<String> oldNames, List<String> names, boolean renamedByWas) {
        Set<String> known = comparable(oldNames.stream());
        List<String> added = names.stream()
                .filter(name -> !known.containsAll(comparable(Stream.of(name))))
                .toList();
        if (added.isEmpty()) {
            return true;
        }
        boolean declared = renamedByWas || added.size() < names.size();
        if (!declared
                && !comparable(past.lostColumns(old.entity(), old.anImport()).stream())
                        .containsAll(known)) {
            return false;
        }
        Set<String> read =
                comparable(ColumnUse.of(old.entity(), old.anImport()).stream().flatMap(use -> use.names().stream()));
        int side = old.anImport().sideOf(oldNames.get(0));
        return added.stream().allMatch(name -> next.anImport().sideOf(name) == side)
                && comparable(added.stream()).stream().noneMatch(read::contains);
    }

    /** Whether each column is the same as the one in its place. */
    private boolean sameColumns(String prefix, List<String> oldNames, List<String> names) {
        return oldNames.size() == names.size()
                && IntStream.range(0, names.size())
                        .allMatch(i ->
                                sameColumn(List.of(prefix + oldNames.get(i)), List.of(prefix + names.get(i)), false));
    }

    private boolean sameButForRenames(String oldExpression, String expression) {
        List<String> oldInputs = Expression.compile(oldExpression).inputs();
        List<String> inputs = Expression.compile(expression).inputs();
        return sameColumns("", oldInputs, inputs)
                && KeyContinuity.sameOverColumns(
                        oldExpression,
                        expression,
                        name -> inputs.contains(name) ? oldInputs.get(inputs.indexOf(name)) : name);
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
        } else if ((type == ValueType.DATE || type == ValueType.TIMESTAMP) && earlier.dateFormat() != null) {
            // Without a format, the files' own cells have settled the form, and would not fit another.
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

    private boolean findsSamePartners(Import.Join earlier, Import.Join later) {
        return earlier.from().equals(later.from())
                && earlier.alias().equals(later.alias())
                && sameColumns("", earlier.left(), later.left())
                && sameColumns(earlier.alias() + ".", earlier.right(), later.right());
    }

    private void compareSetting(String setting, String property, @Nullable Object earlier, @Nullable Object later) {
        if (!Objects.equals(earlier, later)) {
            reasons.add(importTitle() + " reads " + property + " with another `" + setting + "`");
        }
    }

    private StagedKeys stagedKeys() {
        return past.stagedKeys(old.entity(), old.anImport());
    }

    private String importTitle() {
        return "the import " + next.anImport().name();
    }

    /** Case and spacing don't tell columns apart, but a name such as {@code %} stands for itself. */
    private static Set<String> comparable(Stream<String> names) {
        return names.map(name -> DatabaseNames.normalize(name).isEmpty() ? name : DatabaseNames.normalize(name))
                .collect(Collectors.toCollection(HashSet::new));
    }
}
