package dev.varve.model;

import dev.varve.expression.Expression;
import dev.varve.expression.FilterExpression;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One place at which an import reads a source column: a property, an input of a mapping's expression or of {@code
 * where}, the {@code time} option, or one half of a join's condition.
 *
 * <p>The tables, topics or files that an import reads are its sides. Side 0 is its {@code from}, side 1 its first join,
 * and so on.
 *
 * @param id identifies the use in {@link Import#formerColumns()}; it is stored, so its form must not change
 * @param reader how messages name the use, such as "the property city"; all inputs of one expression have the same
 * @param property the id of the property that the column fills; null for {@code where}, {@code time} and a join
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

    /** The id of the use by an import's {@code time} option. */
    public static final String TIME = "time";

    /** Has an empty entry in {@link Import#formerColumns()} once an import's {@code where} was added, changed or removed. */
    public static final String WHERE = "where";

    private static final String WHERE_INPUT = WHERE + " input ";

    /** Stands for {@link Import#SOURCE_SYSTEM} where a property's id is needed. */
    public static final int SOURCE_SYSTEM = 0;

    /**
     * A column of one side that a name in the model may mean.
     *
     * @param loose whether the column is only a fallback for when side 0 lacks the name. With a join whose alias is
     *     {@code address}, the name {@code address_city} loosely means that join's column {@code city}.
     */
    public record Candidate(int side, String name, boolean loose) {
        public boolean isAmong(Collection<String> columns) {
            return !DatabaseNames.matches(name, columns).isEmpty();
        }

        /** Whether it is among the columns, or is a {@link NestedName} that reaches into one. */
        public boolean reachesInto(Collection<String> columns) {
            return !NestedName.columnsRead(name, columns).isEmpty();
        }
    }

    /** Lists all of the import's uses, except those of omitted properties. */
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
        String where = anImport.where();
        if (where != null) {
            FilterExpression.compile(where)
                    .inputs()
                    .forEach(input -> uses.add(use(anImport, whereId(input), "`where`", null, List.of(input))));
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

    public static String whereId(String input) {
        return WHERE_INPUT + input;
    }

    /** Whether the import's {@code where} reads the column. */
    public boolean isOfWhere() {
        return isOfWhere(id);
    }

    public static boolean isOfWhere(String id) {
        return id.startsWith(WHERE_INPUT);
    }

    public static String leftId(Import.Join join, int condition) {
        return "left " + condition + " of " + join.alias();
    }

    public static String rightId(Import.Join join, int condition) {
        return "right " + condition + " of " + join.alias();
    }

    /** The columns, on any side of the import, that the names may mean. */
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

    /** The column names of the candidates that belong to the given side. */
    public static List<String> namesOn(int side, List<Candidate> candidates) {
        return candidates.stream()
                .filter(candidate -> candidate.side() == side)
                .map(Candidate::name)
                .toList();
    }

    /** Whether the source has one of the candidates. {@code columns} gives the columns of a side by its number. */
    public boolean isFoundIn(Function<Integer, ? extends Collection<String>> columns) {
        return candidates.stream().anyMatch(candidate -> candidate.isAmong(columns.apply(candidate.side())));
    }

    /** As {@link #isFoundIn}, for a source with nested values: it is enough that it has the column that holds one. */
    public boolean reachesInto(Function<Integer, ? extends Collection<String>> columns) {
        return candidates.stream().anyMatch(candidate -> candidate.reachesInto(columns.apply(candidate.side())));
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

    /**
     * The use of a join's left column, which always belongs to an earlier side. If its name starts with the alias of
     * this join or a later one, the whole name is taken as a column of side 0.
     */
    private static ColumnUse leftUse(Import anImport, Import.Join join, int condition, String reader) {
        String name = join.left().get(condition);
        ColumnUse use = use(anImport, leftId(join, condition), reader, null, List.of(name));
        return anImport.sideOf(name) <= anImport.joins().indexOf(join)
                ? use
                : new ColumnUse(use.id(), reader, null, use.names(), List.of(new Candidate(0, name, false)), List.of());
    }

    private static ColumnUse use(
            Import anImport, String id, String reader, @Nullable Integer property, List<String> names) {
        // Loose names exist only in the joined row. Properties and `where` read that row; `time` and join conditions
        // don't.
        Function<List<String>, List<Candidate>> meanings = some -> candidates(anImport, some).stream()
                .filter(candidate -> property != null || isOfWhere(id) || !candidate.loose())
                .toList();
        return new ColumnUse(
                id, reader, property, names, meanings.apply(names), meanings.apply(anImport.formerNames(id)));
    }
}
