package dev.varve.e2e.simulation.script;

import com.google.common.collect.Lists;
import dev.varve.e2e.simulation.script.ScriptTerm.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one import of an entity that reads entities.
 *
 * @param mappings by the column of each of the reader's properties, and by {@link ScriptEntity#KEY}
 */
public record ScriptReading(
        String from, List<Join> joins, @Nullable ScriptTerm where, Map<String, ScriptTerm> mappings) {
    static final String SOURCE = "simulated_entities";

    public enum JoinType {
        LEFT,
        INNER,
        FULL
    }

    /** The {@code left} columns are all of one earlier side, and each must equal the one at its place in {@code right}. */
    public record Join(String from, JoinType type, List<Input> left, List<String> right) {}

    public String entityOf(int side) {
        return side == 0 ? from : joins.get(side - 1).from();
    }

    /** The entities that it reads, by their sides. */
    public List<String> inputs() {
        return IntStream.rangeClosed(0, joins.size()).mapToObj(this::entityOf).toList();
    }

    boolean reads(String entity, String column) {
        Stream<Input> joined = IntStream.range(0, joins.size())
                .boxed()
                .flatMap(i -> Stream.concat(
                        joins.get(i).left().stream(),
                        joins.get(i).right().stream().map(right -> new Input(i + 1, right))));
        Stream<Input> computed = Stream.concat(Stream.ofNullable(where), mappings.values().stream())
                .flatMap(term -> term.inputs().stream());
        return Stream.concat(joined, computed)
                .anyMatch(input ->
                        input.column().equals(column) && entityOf(input.side()).equals(entity));
    }

    ScriptReading withJoin(int index, Join join) {
        List<Join> next = new ArrayList<>(joins);
        next.set(index, join);
        return new ScriptReading(from, next, where, mappings);
    }

    ScriptReading withWhere(@Nullable ScriptTerm next) {
        return new ScriptReading(from, joins, next, mappings);
    }

    /** Without a term, the mapping is removed. */
    ScriptReading withMapping(String column, @Nullable ScriptTerm term) {
        Map<String, ScriptTerm> next = new TreeMap<>(mappings);
        next.compute(column, (same, old) -> term);
        return new ScriptReading(from, joins, where, next);
    }

    /** The import, as the model file has it. */
    Map<String, Object> declare(ScriptEntity reader, ScriptModel model) {
        Function<Input, String> names = input -> (input.side() == 0 ? "" : alias(input.side()) + ".")
                + model.entity(entityOf(input.side())).nameOf(input.column());
        Map<String, Object> mapped = new TreeMap<>();
        mappings.forEach((column, term) -> mapped.put(
                reader.nameOf(column),
                term instanceof Input input ? names.apply(input) : Map.of("expression", term.expression(names))));
        List<Map<String, Object>> joined = new ArrayList<>();
        for (Join join : joins) {
            joined.add(Map.of(
                    "from", model.slug(join.from()),
                    "as", alias(joined.size() + 1),
                    "type", join.type().name().toLowerCase(Locale.ROOT),
                    "left", join.left().stream().map(names).toList(),
                    "right", Lists.transform(join.right(), model.entity(join.from())::nameOf)));
        }
        Map<String, Object> declared = new TreeMap<>(Map.of(
                "name", "read", "source", SOURCE, "from", model.slug(from), "joins", joined, "mappings", mapped));
        if (where != null) {
            declared.put("where", where.expression(names));
        }
        return declared;
    }

    private static String alias(int side) {
        return "j" + side;
    }
}
