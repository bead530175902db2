package dev.varve.model;

import dev.varve.expression.Expression;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One place at which an import reads a source column: a property, an input of a mapping's expression, {@code time},
 * or one half of a join's condition. The sides of an import are numbered: 0 is its {@code from}, and its joins follow.
 *
 * @param id names the place in {@link Import#formerColumns()}
 * @param reader names the place in a message, such as "the property city"; an expression's inputs share it
 * @param property the id of the property that it fills; null for {@code time} and for a join
 * @param names the column's alternative names, as the model spells them
 * @param candidates the columns that those names may mean
 * @param former the columns that earlier versions of the model read here, the latest first
 */
public record ColumnUse(
        String id,
        String reader,
        @Nullable Integer property,
        List<String> names,
        List<Candidate> candidates,
        List<Candidate> former) {

    public static final String TIME = "time";

    /** Stands for {@link Import#SOURCE_SYSTEM} where a property's id is needed. */
    public static final int SOURCE_SYSTEM = 0;

    /**
     * A column of one side.
     *
     * @param loose whether it is meant only if side 0 lacks the name: {@code address_city} may mean {@code address.city}
     */
    public record Candidate(int side, String name, boolean loose) {
        public boolean isAmong(Collection<String> columns) {
            return !DatabaseNames.matches(name, columns).isEmpty();
        }
    }

    /** Every use of the import, without those of omitted properties. */
    public static List<ColumnUse> of(Entity entity, Import anImport) {
        List<ColumnUse> uses = new ArrayList<>();
        for (Property property : entity.properties()) {
            Mapping mapping = anImport.mappingOf(property);
            if (mapping != null && !anImport.omit().contains(property.name())) {
                uses.addAll(ofMapping(anImport, property.id(), property.name(), mapping));
            }
        }
        Mapping sourceSystem = anImport.mappings().get(Import.SOURCE_SYSTEM);
        if (sourceSystem != null) {
            uses.addAll(ofMapping(anImport, SOURCE_SYSTEM, Import.SOURCE_SYSTEM, sourceSystem));
        }
        Mapping.Column time = anImport.time();
        if (time != null) {
            uses.add(use(anImport, TIME, "`time`", null, time.names()));
        }
        for (Import.Join join : anImport.joins()) {
            String reader = "the join " + join.alias();
            for (int i = 0; i < join.left().size(); i++) {
                String right = join.alias() + "." + join.right().get(i);
                uses.add(leftUse(anImport, join, i, reader));
                uses.add(use(anImport, rightId(join, i), reader, null, List.of(right)));
            }
        }
        return uses;
    }

    public static String propertyId(int property) {
        return "property " + property;
    }

    public static String inputId(int property, String input) {
        return propertyId(property) + " input " + input;
    }

    public static String leftId(Import.Join join, int condition) {
        return "left " + condition + " of " + join.alias();
    }

    public static String rightId(Import.Join join, int condition) {
        return "right " + condition + " of " + join.alias();
    }

    /** What a mapping's names may mean. */
    public static List<Candidate> candidates(Import anImport, List<String> names) {
        List<Candidate> candidates = new ArrayList<>();
        for (String name : names) {
            int side = anImport.sideOf(name);
            int aliasLength =
                    side == 0 ? 0 : anImport.joins().get(side - 1).alias().length() + 1;
            candidates.add(new Candidate(side, name.substring(aliasLength), false));
            for (int join = 0; side == 0 && join < anImport.joins().size(); join++) {
                String prefix =
                        DatabaseNames.normalize(anImport.joins().get(join).alias()) + "_";
                if (DatabaseNames.normalize(name).startsWith(prefix)) {
                    candidates.add(new Candidate(
                            join + 1, DatabaseNames.normalize(name).substring(prefix.length()), true));
                }
            }
        }
        return candidates;
    }

    /** The names of those candidates that are of that side. */
    public static List<String> namesOn(int side, List<Candidate> candidates) {
        return candidates.stream()
                .filter(candidate -> candidate.side() == side)
                .map(Candidate::name)
                .toList();
    }

    /** Whether one of the candidates exists. {@code columns} gives those of a side. */
    public boolean isFoundIn(Function<Integer, ? extends Collection<String>> columns) {
        return candidates.stream().anyMatch(candidate -> candidate.isAmong(columns.apply(candidate.side())));
    }

    /** The names for a message: 'tier' or 'status'. */
    public String quotedNames() {
        return "'" + String.join("' or '", names) + "'";
    }

    private static List<ColumnUse> ofMapping(Import anImport, int property, String name, Mapping mapping) {
        if (mapping instanceof Mapping.Computed computed) {
            return Expression.compile(computed.expression()).inputs().stream()
                    .map(input -> use(
                            anImport, inputId(property, input), "the expression for " + name, property, List.of(input)))
                    .toList();
        }
        return List.of(use(
                anImport, propertyId(property), "the property " + name, property, ((Mapping.Column) mapping).names()));
    }

    /** A join's left column is of an earlier side, even where its name starts with the alias of a later one. */
    private static ColumnUse leftUse(Import anImport, Import.Join join, int condition, String reader) {
        String name = join.left().get(condition);
        ColumnUse use = use(anImport, leftId(join, condition), reader, null, List.of(name));
        return anImport.sideOf(name) <= anImport.joins().indexOf(join)
                ? use
                : new ColumnUse(use.id(), reader, null, use.names(), List.of(new Candidate(0, name, false)), List.of());
    }

    private static ColumnUse use(
            Import anImport, String id, String reader, @Nullable Integer property, List<String> names) {
        // Only a property is read from the joined row, in which a partner's column also has a loose name.
        Function<List<String>, List<Candidate>> meanings = some -> candidates(anImport, some).stream()
                .filter(candidate -> property != null || !candidate.loose())
                .toList();
        return new ColumnUse(
                id, reader, property, names, meanings.apply(names), meanings.apply(anImport.formerNames(id)));
    }
}
