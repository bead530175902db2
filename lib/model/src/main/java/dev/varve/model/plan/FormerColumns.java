package dev.varve.model.plan;

import dev.varve.expression.Expression;
import dev.varve.expression.FilterExpression;
import dev.varve.model.ColumnUse;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out {@link Import#formerColumns()} for the next model. When a mapping changes from the column {@code status} to
 * {@code tier}, events that have {@code status} may still be unread in the topic, or be stored for a join. The import
 * must remember the old name to read them.
 */
final class FormerColumns {
    private final Import before;
    private final Import after;
    private final Map<String, List<String>> found = new HashMap<>();

    private FormerColumns(Import before, Import after) {
        this.before = before;
        this.after = after;
    }

    static Map<String, List<String>> of(
            List<Property> propertiesBefore, Import before, List<Property> propertiesAfter, Import after) {
        FormerColumns columns = new FormerColumns(before, after);
        for (Property property : propertiesAfter) {
            propertiesBefore.stream()
                    .filter(property::continues)
                    .forEach(earlier -> columns.compareMappings(
                            earlier.id(), property.id(), before.mappingOf(earlier), after.mappingOf(property)));
        }
        columns.compareMappings(
                ColumnUse.SOURCE_SYSTEM,
                ColumnUse.SOURCE_SYSTEM,
                before.mappings().get(Import.SOURCE_SYSTEM),
                after.mappings().get(Import.SOURCE_SYSTEM));
        columns.compareFilters(before.where(), after.where());
        columns.compareColumns(ColumnUse.TIME, ColumnUse.TIME, before.time(), after.time());
        for (Import.Join join : after.joins()) {
            before.joins().stream()
                    .filter(earlier -> earlier.alias().equals(join.alias())
                            && earlier.from().equals(join.from())
                            && earlier.left().size() == join.left().size())
                    .forEach(earlier -> columns.compareJoins(earlier, join));
        }
        return Map.copyOf(columns.found);
    }

    /** The property's two ids differ if its type is narrowed. */
    private void compareMappings(int oldProperty, int property, @Nullable Mapping old, @Nullable Mapping next) {
        String oldId = ColumnUse.propertyId(oldProperty);
        String id = ColumnUse.propertyId(property);
        if (!Objects.equals(old, next) || before.formerColumns().containsKey(oldId)) {
            found.put(id, List.of());
        }
        if (old instanceof Mapping.Column oldColumn && next instanceof Mapping.Column nextColumn) {
            compareColumns(oldId, id, oldColumn, nextColumn);
        } else if (old instanceof Mapping.Computed oldComputed && next instanceof Mapping.Computed nextComputed) {
            compareExpressions(oldProperty, property, oldComputed.expression(), nextComputed.expression());
        }
    }

    /**
     * Remembers the old names only if nothing else has changed: with another unit or scale, the old column would be
     * misread.
     */
    private void compareColumns(String oldId, String id, Mapping.@Nullable Column old, Mapping.@Nullable Column next) {
        if (old != null && next != null && old.withNames(next.names()).equals(next)) {
            remember(oldId, id, old.names(), next.names());
        }
    }

    private void compareExpressions(int oldProperty, int property, String old, String next) {
        formerInputs(
                        old,
                        Expression.compile(old).inputs(),
                        next,
                        Expression.compile(next).inputs())
                .forEach((input, oldInput) -> remember(
                        ColumnUse.inputId(oldProperty, oldInput),
                        ColumnUse.inputId(property, input),
                        List.of(oldInput),
                        List.of(input)));
    }

    private void compareFilters(@Nullable String old, @Nullable String next) {
        if (!Objects.equals(old, next) || before.wasRefiltered()) {
            found.put(ColumnUse.WHERE, List.of());
        }
        if (old != null && next != null) {
            formerInputs(
                            old,
                            FilterExpression.compile(old).inputs(),
                            next,
                            FilterExpression.compile(next).inputs())
                    .forEach((input, oldInput) -> remember(
                            ColumnUse.whereId(oldInput), ColumnUse.whereId(input), List.of(oldInput), List.of(input)));
        }
    }

    /**
     * For each input of the next expression, the name that it had in the old one. It counts as renamed only if the rest
     * of the expression is unchanged.
     */
    private static Map<String, String> formerInputs(
            String old, List<String> oldInputs, String next, List<String> nextInputs) {
        boolean onlyRenamed = withNumberedInputs(old, oldInputs).equals(withNumberedInputs(next, nextInputs));
        Map<String, String> former = new HashMap<>();
        for (int i = 0; i < nextInputs.size(); i++) {
            String input = nextInputs.get(i);
            former.put(input, onlyRenamed && !oldInputs.contains(input) ? oldInputs.get(i) : input);
        }
        return former;
    }

    private static String withNumberedInputs(String expression, List<String> inputs) {
        String text = expression.strip();
        for (int i = 0; i < inputs.size(); i++) {
            text = text.replace("`" + inputs.get(i) + "`", "\0" + i);
        }
        return text;
    }

    /** Remembers the old columns of a join's conditions. Conditions that were only reordered don't count as renamed. */
    private void compareJoins(Import.Join old, Import.Join next) {
        for (int i = 0; i < next.left().size(); i++) {
            int left = old.left().contains(next.left().get(i))
                    ? old.left().indexOf(next.left().get(i))
                    : i;
            remember(
                    ColumnUse.leftId(old, left),
                    ColumnUse.leftId(next, i),
                    List.of(old.left().get(left)),
                    List.of(next.left().get(i)));
            int right = old.right().contains(next.right().get(i))
                    ? old.right().indexOf(next.right().get(i))
                    : i;
            remember(
                    ColumnUse.rightId(old, right),
                    ColumnUse.rightId(next, i),
                    List.of(next.alias() + "." + old.right().get(right)),
                    List.of(next.alias() + "." + next.right().get(i)));
        }
    }

    /**
     * Records the names that a use no longer reads. A name from another side or another table is left out, as it can't
     * be an earlier name of the same column.
     */
    private void remember(String oldId, String nextId, List<String> oldNames, List<String> nextNames) {
        int side = after.sideOf(nextNames.get(0));
        List<String> former = Stream.concat(oldNames.stream(), before.formerNames(oldId).stream())
                .filter(name -> !nextNames.contains(name) && after.sideOf(name) == side)
                .filter(name -> before.sideNames()
                        .get(before.sideOf(name))
                        .equals(after.sideNames().get(side)))
                .distinct()
                .toList();
        if (!former.isEmpty()) {
            found.put(nextId, former);
        }
    }
}
