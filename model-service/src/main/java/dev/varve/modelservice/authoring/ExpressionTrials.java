package dev.varve.modelservice.authoring;

import static dev.varve.model.value.BadValue.quote;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.varve.expression.Expression;
import dev.varve.expression.ExpressionException;
import dev.varve.mapping.evaluation.Evaluation;
import dev.varve.mapping.evaluation.EvaluationWire;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.NestedName;
import dev.varve.model.NestedValue;
import dev.varve.model.Property;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueType;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.platform.kafka.ExpressionClient;
import dev.varve.protocol.api.ApiLimits;
import dev.varve.protocol.api.Evaluated;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.api.Sampled;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tries an expression on sample data. An expression worker evaluates it, as it would for an import. */
@Singleton
public class ExpressionTrials {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final String SILENT = "No expression worker answered. Check that one is running, and try again.";

    /** Limits the trials that run at once, since even a short request can have results of the largest message size. */
    private final Semaphore turns = new Semaphore(2, true);

    private final ExpressionClient worker;
    private final SourceQuestions sources;
    private final Uploads uploads;

    ExpressionTrials(ExpressionClient worker, SourceQuestions sources, Uploads uploads) {
        this.uploads = uploads;
        this.worker = worker;
        this.sources = sources;
    }

    /** The type that an expression's result goes into, and the names of the inputs that are boolean properties. */
    public record Types(ValueType result, Set<String> booleans) {
        static final Types ALL_TEXT = new Types(ValueType.TEXT, Set.of());

        /** For a property of that type which is derived from the entity's others. */
        public static Types ofDerived(Entity entity, ValueType type) {
            return new Types(
                    type,
                    entity.properties().stream()
                            .filter(property -> property.type() == ValueType.BOOLEAN)
                            .map(Property::name)
                            .collect(Collectors.toSet()));
        }
    }

    /** Without any column there is one row, so that a constant has a result. */
    public Evaluated evaluate(Requests.Evaluate request) throws InterruptedException {
        Map<String, List<@Nullable String>> columns = request.columns();
        Map<String, List<@Nullable String>> inputs =
                inputs(request.expression(), withNested(request.expression(), columns));
        Evaluation.Result result = run(request.expression(), inputs, rows(columns), Types.ALL_TEXT);
        if (!result.errors().isEmpty()) {
            int row = Collections.min(result.errors().keySet());
            int more = result.errors().size() - 1;
            throw new Refusal("Row " + (row + 1) + describe(cells(inputs, row)) + ": "
                    + result.errors().get(row) + (more == 0 ? "" : " (and " + more + " more)"));
        }
        return new Evaluated(Arrays.asList(result.values()));
    }

    public Sampled sample(Requests.Sample request) throws InterruptedException {
        Query.Sample sample = uploads.useOnce(request.upload(), file -> {
            List<String> nested = compile(request.expression(), null).inputs().stream()
                    .filter(name -> name.contains("."))
                    .toList();
            return sources.ask(
                    new Query.SampleFile(
                            sources.files(request.source()), file.id(), ApiLimits.page(request.limit()), nested),
                    file.bytes());
        });
        return tryOn(request.expression(), sample, Types.ALL_TEXT);
    }

    /** With no rows, this only checks the expression and its names. */
    public Sampled tryOn(String expression, Query.Sample sample, Types types) throws InterruptedException {
        Map<String, List<@Nullable String>> inputs = inputs(expression, sample.columns());
        if (types.result().isNumber()) {
            requireNumber(expression);
        }
        Evaluation.Result result = run(expression, inputs, sample.lines().size(), types);
        List<Sampled.Row> rows = new ArrayList<>();
        for (int row = 0; row < sample.lines().size(); row++) {
            rows.add(new Sampled.Row(
                    sample.lines().get(row),
                    cells(inputs, row),
                    result.values()[row],
                    result.errors().get(row)));
        }
        return new Sampled(rows);
    }

    /** Refuses an expression that is wrong whatever the columns are. */
    public static void check(String expression) {
        compile(expression, null);
    }

    /**
     * For each name in the expression, the values of the column that a mapping would take for it. Refuses an unknown
     * name.
     */
    private static Map<String, List<@Nullable String>> inputs(
            String text, Map<String, List<@Nullable String>> columns) {
        Map<String, List<@Nullable String>> inputs = new LinkedHashMap<>();
        for (String name : compile(text, null).inputs()) {
            List<String> matches = DatabaseNames.matches(name, columns.keySet());
            if (matches.size() == 1) {
                inputs.put(name, Objects.requireNonNull(columns.get(matches.get(0))));
            }
        }
        List<String> known = new ArrayList<>(columns.keySet());
        known.addAll(inputs.keySet());
        compile(text, known);
        return inputs;
    }

    /** A source's columns, and one more for each nested value that the expression reads of them. */
    private static Map<String, List<@Nullable String>> withNested(
            String text, Map<String, List<@Nullable String>> columns) {
        Map<String, List<@Nullable String>> all = new LinkedHashMap<>(columns);
        for (String name : compile(text, null).inputs()) {
            List<NestedName> nested = NestedName.among(name, columns.keySet());
            if (nested.size() == 1) {
                List<NestedValue> members = Objects.requireNonNull(
                                columns.get(nested.get(0).column()))
                        .stream()
                        .map(json -> NestedValue.of(json).at(nested.get(0).path()))
                        .toList();
                if (!NestedValue.isUnknown(Lists.transform(members, NestedValue::kind))) {
                    all.put(name, members.stream().map(NestedValue::value).toList());
                }
            }
        }
        return all;
    }

    private static Expression compile(String text, @Nullable Collection<String> names) {
        try {
            return names == null ? Expression.compile(text) : Expression.compile(text, names);
        } catch (ExpressionException e) {
            throw new Refusal(String.valueOf(e.getMessage()));
        }
    }

    private static void requireNumber(String text) {
        try {
            Expression.compile(text).requireNumber();
        } catch (ExpressionException e) {
            throw new Refusal(String.valueOf(e.getMessage()));
        }
    }

    private static int rows(Map<String, List<@Nullable String>> columns) {
        if (columns.values().stream().map(List::size).distinct().count() > 1) {
            List<String> lengths = new ArrayList<>();
            columns.forEach((name, values) -> lengths.add(quote(name) + " has " + values.size()));
            throw new Refusal(
                    "The columns must have the same number of values, but " + String.join(", ", lengths) + ".");
        }
        return columns.values().stream().mapToInt(List::size).findFirst().orElse(1);
    }

    private Evaluation.Result run(String text, Map<String, List<@Nullable String>> inputs, int rows, Types types)
            throws InterruptedException {
        if (rows == 0) {
            return new Evaluation.Result(new String[0], Map.of());
        }
        List<@Nullable String[]> columns = new ArrayList<>();
        Map<String, Integer> indexes = new HashMap<>();
        inputs.forEach((name, values) -> {
            indexes.put(name, columns.size());
            columns.add(values.toArray(new String[0]));
        });
        Set<String> booleans = Sets.intersection(types.booleans(), inputs.keySet());
        return ask(new Evaluation(
                rows, columns, List.of(new Evaluation.Step(text, indexes, booleans, types.result(), null))));
    }

    private Evaluation.Result ask(Evaluation evaluation) throws InterruptedException {
        Instant end = Instant.now().plus(PATIENCE);
        if (!turns.tryAcquire(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new Refusal(SILENT);
        }
        try (ExpressionClient.Request request = worker.start(evaluation)) {
            List<Evaluation.Result> results = request.reply(() -> {
                if (Instant.now().isAfter(end)) {
                    throw new Refusal(SILENT);
                }
            });
            if (results == null) {
                throw new Refusal("The values or their results are past the limit of "
                        + (EvaluationWire.MOST_BYTES >> 20) + " MB for trying an expression. Try it on fewer rows.");
            }
            return results.get(0);
        } finally {
            turns.release();
        }
    }

    private static Map<String, @Nullable String> cells(Map<String, List<@Nullable String>> inputs, int row) {
        Map<String, @Nullable String> cells = new LinkedHashMap<>();
        inputs.forEach((name, values) -> cells.put(name, values.get(row)));
        return cells;
    }

    private static String describe(Map<String, @Nullable String> cells) {
        List<String> parts = new ArrayList<>();
        cells.forEach((name, value) -> parts.add(name + " = " + (value == null ? "null" : quote(value))));
        return parts.isEmpty() ? "" : " (" + String.join(", ", parts) + ")";
    }
}
