package dev.varve.modelservice.search;

import static java.util.stream.Collectors.joining;

import dev.varve.model.Property;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueType;
import dev.varve.modelservice.model.KeyArguments;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.Views;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The SQL for what a query asks of a table's rows. Users' text is never part of it, but always a named argument. */
final class RowConditions {
    private static final int MOST_WORDS = 20;

    private final EntityTable table;
    private final UnaryOperator<String> caseFold;
    private final Map<String, String> arguments = new HashMap<>();
    private final String relation;
    private final String match;

    /** {@code caseFold} must do to a text what {@link #folded} does. */
    RowConditions(EntityTable table, RowQuery query, UnaryOperator<String> caseFold) {
        this.table = table;
        this.caseFold = caseFold;
        if (query.words().size() > MOST_WORDS) {
            throw new Refusal("A search takes at most " + MOST_WORDS + " words.");
        }
        relation = relation(query);
        List<String> conditions = new ArrayList<>(List.of(table.surrogateKey() + " <> -1"));
        query.filters().forEach(filter -> conditions.add(filter(filter)));
        if (!query.words().isEmpty()) {
            conditions.add(search(query));
        }
        match = String.join(" AND ", conditions);
    }

    /** The view or function that has the versions to look at. */
    String relation() {
        return relation;
    }

    String match() {
        return match;
    }

    Map<String, String> arguments() {
        return arguments;
    }

    /** SQL for Unicode's full case folding, by which ß is ss. This collation is built in, so no locale has a say. */
    static String folded(String text) {
        return "casefold(" + text + " COLLATE pg_unicode_fast)";
    }

    private String relation(RowQuery query) {
        if (query.earlier()) {
            return Views.allVersions(table);
        }
        Long time = query.time();
        return time == null
                ? Views.current(table)
                : Views.atFunction(table) + "(" + argument(Times.text(time), ValueType.TIMESTAMP) + ")";
    }

    /** A whole key such as {@code A-17, 2} or a timestamp is found too, though its words are not. */
    private String search(RowQuery query) {
        String words = query.words().stream().map(this::word).collect(joining(" AND "));
        List<Property> keys = table.entity().keys();
        return KeyArguments.spelled(table.entity(), query.text())
                .map(parts -> IntStream.range(0, keys.size())
                        .mapToObj(
                                part -> argument(parts.get(part), keys.get(part).type()))
                        .collect(joining(", ")))
                .map(key -> "((%s) = (%s) OR %s)".formatted(EntityTable.columns(keys), key, words))
                .orElse(words);
    }

    private String word(String word) {
        List<String> texts = table.entity().properties().stream()
                .filter(property -> property.type() == ValueType.TEXT)
                .map(EntityTable::column)
                .toList();
        List<String> ways = new ArrayList<>();
        try {
            ways.add(texts.isEmpty() ? "false" : contains(texts, word));
        } catch (BadValue e) {
            throw new Refusal("Search: " + e.getMessage() + ".");
        }
        for (Property part : table.entity().keys()) {
            if (part.type() != ValueType.TEXT) {
                canonical(part.type(), word)
                        .ifPresent(value -> ways.add(EntityTable.column(part) + " = " + argument(value, part.type())));
            }
        }
        return "(" + String.join(" OR ", ways) + ")";
    }

    private String filter(PropertyFilter filter) {
        Property property = table.entity()
                .property(filter.property())
                .orElseThrow(() -> new Refusal(
                        table.entity().title() + " has no property " + BadValue.quote(filter.property()) + "."));
        String column = EntityTable.column(property);
        try {
            return switch (filter.comparison()) {
                case CONTAINS -> contains(List.of(column + "::text"), filter.value());
                case IS -> column + " = " + value(property, filter);
                case IS_NOT -> column + " IS DISTINCT FROM " + value(property, filter);
                case AT_LEAST -> column + " >= " + value(property, filter);
                case AT_MOST -> column + " <= " + value(property, filter);
                case EMPTY -> "coalesce(" + column + "::text, '') = ''";
                case NOT_EMPTY -> column + "::text <> ''";
            };
        } catch (BadValue e) {
            throw new Refusal("Filter on " + property.name() + ": " + e.getMessage() + ".");
        }
    }

    /**
     * Folding a row's texts as one takes half the time of folding each. The sieve even saves the separators, which keep
     * a match from spanning two columns.
     */
    private String contains(List<String> columns, String term) {
        TextPatterns patterns = TextPatterns.of(caseFold.apply(ValueType.TEXT.canonical(term)));
        return "(%s LIKE %s AND %s ~ %s)"
                .formatted(
                        folded(joined(columns, " || ")),
                        argument(patterns.sieve(), ValueType.TEXT),
                        folded(joined(columns, " || ' ' || ")),
                        argument(patterns.exact(), ValueType.TEXT));
    }

    /** Joins by halves, so that a wide row's texts are copied only a few times. {@code concat} is slower. */
    private static String joined(List<String> columns, String operator) {
        int half = columns.size() / 2;
        return half == 0
                ? "coalesce(" + columns.get(0) + ", '')"
                : "(" + joined(columns.subList(0, half), operator) + operator
                        + joined(columns.subList(half, columns.size()), operator) + ")";
    }

    private String value(Property property, PropertyFilter filter) {
        return argument(property.type().canonical(filter.value()), property.type());
    }

    private String argument(String value, ValueType type) {
        String name = "argument" + arguments.size();
        arguments.put(name, value);
        return "CAST(:" + name + " AS " + EntityTable.type(type) + ")";
    }

    private static Optional<String> canonical(ValueType type, String word) {
        try {
            return Optional.of(type.canonical(word));
        } catch (BadValue e) {
            return Optional.empty();
        }
    }
}
