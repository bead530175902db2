package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import com.google.common.collect.Iterables;
import dev.varve.expression.text.Suggestions;
import dev.varve.model.ColumnUse;
import dev.varve.model.ColumnUse.Candidate;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.InputColumns;
import dev.varve.model.InputColumns.InputColumn;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.error.Remedy;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Checks an import that reads entities against them: that they exist, have its columns, and have types that fit. */
final class InputChecks {
    /** How many of an entity's properties a message lists. */
    private static final int MOST_LISTED = 12;

    private final Model current;
    private final Entity reader;
    private final Import anImport;
    private final InputColumns columns;
    private final ModelLocation place;

    private InputChecks(Model current, Entity reader, InputColumns columns, ModelLocation place) {
        this.current = current;
        this.reader = reader;
        this.anImport = columns.anImport();
        this.columns = columns;
        this.place = place;
    }

    /**
     * Call it after the import's other checks: it skips the parts that those have refused.
     *
     * @param current the model that {@code model} is to follow, which tells a dropped property from a misspelled one
     */
    static void check(Model model, Model current, Entity reader, Import anImport, ModelLocation place) {
        List<String> sides = anImport.sideNames();
        List<Entity> inputs = new ArrayList<>();
        for (int side = 0; side < sides.size(); side++) {
            String slug = sides.get(side);
            ModelLocation at = (side == 0 ? place : place.at("joins", side - 1)).at("from");
            model.entity(slug).ifPresentOrElse(inputs::add, () -> at.refuse(noEntity(model, slug)));
        }
        if (inputs.size() == sides.size()) {
            new InputChecks(current, reader, new InputColumns(anImport, inputs), place).checkColumns();
        }
    }

    private static String noEntity(Model model, String slug) {
        List<String> slugs = model.entities().stream().map(Entity::slug).toList();
        return "there is no entity " + quote(slug) + "." + Suggestions.didYouMean(slug, slugs)
                + " Apply an entity before those that read it, or with them.";
    }

    private void checkColumns() {
        for (int i = 0; i < anImport.joins().size(); i++) {
            checkJoin(i + 1, anImport.joins().get(i), place.at("joins", i));
        }
        checkInputs("where", ExpressionChecks.inputsOfFilter(anImport.where()), place.at("where"));
        for (Property property : reader.properties()) {
            if (!anImport.omit().contains(property.name())) {
                checkMapping(property.name(), property.type(), anImport.mappingOf(property));
            }
        }
        checkMapping(Import.SOURCE_SYSTEM, ValueType.TEXT, anImport.mappings().get(Import.SOURCE_SYSTEM));
    }

    private void checkJoin(int side, Import.Join join, ModelLocation at) {
        if (at.hasProblem()) {
            return;
        }
        String user = "the join " + join.alias();
        List<Integer> leftSides =
                join.left().stream().map(anImport::sideOf).distinct().toList();
        int last = Collections.max(leftSides);
        if (last >= side) {
            at.at("left").refuse(ImportChecks.notJoinedYet(anImport.joins().get(last - 1)));
            return;
        }
        if (leftSides.size() > 1) {
            at.at("left")
                    .refuse(user + " takes its left columns from both " + inputOf(leftSides.get(0)) + " and "
                            + inputOf(leftSides.get(1)) + ". Take them from one, and compare the others in `where`;"
                            + " or join those two in an entity of their own, and read that.");
            return;
        }
        for (int i = 0; i < join.left().size(); i++) {
            Optional<InputColumn> left = require(user, exactly(join.left().get(i)), at.at("left"));
            Optional<InputColumn> right =
                    require(user, exactly(columns.nameOf(side, join.right().get(i))), at.at("right"));
            if (left.isPresent() && right.isPresent()) {
                checkComparable(user, left.get(), right.get(), at);
            }
        }
    }

    /** A join's column is not found under a loose name, such as {@code address_city} for {@code address.city}. */
    private List<Candidate> exactly(String name) {
        return ColumnUse.candidates(anImport, List.of(name)).subList(0, 1);
    }

    /** Values are equal if their canonical texts are, and a text may hold that of any type. */
    private static void checkComparable(String user, InputColumn left, InputColumn right, ModelLocation at) {
        ValueType one = left.property().type();
        ValueType other = right.property().type();
        if (one != other && one != ValueType.TEXT && other != ValueType.TEXT && !(one.isNumber() && other.isNumber())) {
            at.refuse(user + " compares " + typed(left) + ", with " + typed(right)
                    + ", and those are never equal. Give both the same type, or derive a property of the other's type"
                    + " in one of the two entities and join on that.");
        }
    }

    private void checkInputs(String user, List<String> names, ModelLocation at) {
        names.forEach(name -> require(user, ColumnUse.candidates(anImport, List.of(name)), at));
    }

    private void checkMapping(String name, ValueType type, @Nullable Mapping mapping) {
        ModelLocation at = place.at("mappings").at(name);
        if (mapping == null || at.hasProblem()) {
            return;
        }
        if (mapping instanceof Mapping.Computed computed) {
            checkInputs(
                    "the expression for " + name,
                    ExpressionChecks.inputsOf(computed.expression()),
                    at.at("expression"));
        } else if (mapping instanceof Mapping.Column column) {
            List<Candidate> candidates = ColumnUse.candidates(anImport, column.names());
            Optional<InputColumn> found = columns.find(column.names());
            if (found.isPresent()) {
                checkConvertible(found.get(), name, type, at);
            } else if (!candidates.isEmpty()) {
                at.refuse(
                        anImport.mappings().containsKey(name)
                                        || formerProperty(candidates.get(0)).isPresent()
                                ? missing("the property " + name, candidates.get(0))
                                : unmapped(name));
            }
        }
    }

    private static void checkConvertible(InputColumn column, String name, ValueType type, ModelLocation at) {
        ValueType from = column.property().type();
        String reads = "the property " + name + " is " + type.word() + ", and reads " + typed(column) + ". ";
        if (from == ValueType.TIMESTAMP && type == ValueType.DATE) {
            at.warn(reads + "A row with a time of day is rejected; to cut that off, map it with an expression such as"
                    + " pd.to_datetime(`column`).dt.strftime(\"%Y-%m-%d\").");
        } else if (!from.widensTo(type)
                && from != ValueType.TEXT
                && !(from.isNumber() && (type.isNumber() || type == ValueType.BOOLEAN))) {
            at.refuse(reads + "No such value converts. Give " + name + " the type " + from.word()
                    + ", or map it with an expression.");
        }
    }

    private Optional<InputColumn> require(String user, List<Candidate> candidates, ModelLocation at) {
        Optional<InputColumn> found = columns.first(candidates);
        if (found.isEmpty()) {
            at.refuse(missing(user, candidates.get(0)));
        }
        return found;
    }

    /** For a property that reads the column of its own name, which {@code from} lacks. */
    private String unmapped(String name) {
        return "the import " + quote(anImport.name()) + " has no mapping for " + quote(name) + ", and " + inputOf(0)
                + " has no property of that name." + suggestion(0, name) + " " + Remedy.MAP_OR_OMIT + ".";
    }

    private String missing(String user, Candidate column) {
        String input = inputOf(column.side());
        Property former = formerProperty(column).orElse(null);
        if (former == null) {
            return user + " reads " + quote(columns.nameOf(column.side(), column.name())) + ", which is no property of "
                    + input + "." + advice(column);
        }
        String reads = reader.slug() + " reads " + input + "." + former.name() + " (" + user + " of its import "
                + quote(anImport.name()) + "), ";
        return columns.inputs().get(column.side()).properties().stream()
                .filter(property -> property.was() != null
                        && DatabaseNames.column(property.was()).equals(former.column()))
                .findFirst()
                .map(renamed -> reads + "which is being renamed to " + quote(renamed.name()) + ". Let "
                        + reader.slug() + " read " + quote(columns.nameOf(column.side(), renamed.name()))
                        + " there, and apply the two entities together.")
                .orElse(reads + "so that can't be dropped. Keep it, or take it out of " + reader.slug()
                        + " first or in the same apply.");
    }

    /** The property that the name meant in the current model. */
    private Optional<Property> formerProperty(Candidate column) {
        return current.entity(inputOf(column.side())).stream()
                .flatMap(input -> input.properties().stream())
                .filter(property -> column.isAmong(List.of(property.name())))
                .findFirst();
    }

    private String advice(Candidate column) {
        String name = column.name();
        if (column.side() == 0 && name.contains(".")) {
            return " Nor has the import a join with the alias " + quote(StringUtils.substringBefore(name, '.'))
                    + ". Add that join, or name another column.";
        }
        String suggestion = suggestion(column.side(), name);
        List<String> names = propertiesOf(column.side());
        return suggestion.isEmpty()
                ? " Name one of " + String.join(", ", Iterables.limit(names, MOST_LISTED))
                        + (names.size() > MOST_LISTED ? " and its others." : ".")
                : suggestion;
    }

    /** For a name without an alias, a joined property of that very name. Otherwise a similar one of the same side. */
    private String suggestion(int side, String name) {
        return IntStream.range(1, side == 0 ? columns.inputs().size() : 0)
                .mapToObj(other -> columns.find(other, name))
                .flatMap(Optional::stream)
                .findFirst()
                .map(found -> " Did you mean "
                        + quote(columns.nameOf(found.side(), found.property().name())) + "?")
                .orElseGet(() -> Suggestions.didYouMean(name, propertiesOf(side)));
    }

    private List<String> propertiesOf(int side) {
        return columns.inputs().get(side).properties().stream()
                .map(Property::name)
                .toList();
    }

    private String inputOf(int side) {
        return columns.inputs().get(side).slug();
    }

    private static String typed(InputColumn column) {
        return column.label() + ", which is " + column.property().type().word();
    }
}
