package dev.varve.mapping;

import com.google.common.collect.Maps;
import dev.varve.mapping.MappingGraph.Compute;
import dev.varve.mapping.MappingGraph.Node;
import dev.varve.mapping.MappingGraph.Read;
import dev.varve.mapping.evaluation.Evaluation;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the columns of some nodes of a {@link MappingGraph} for one batch, with one request for all their
 * expressions.
 *
 * <p>A row may leave a value unstated, as an event does with an unchanged one. An expression then has no result either,
 * unless the row states another of its inputs and {@link EarlierInputs} know the missing one. The filter differs:
 * every row must pass or fail it, so it is computed even from earlier values alone.
 */
final class BatchComputation implements AutoCloseable {
    private final SourceRows rows;
    private final @Nullable EarlierInputs earlier;
    private final @Nullable Node filter;
    private final RowErrors errors = new RowErrors();

    /** Why the filter has no result. They are kept apart, since the other errors of a row that fails it don't count. */
    private final RowErrors filterErrors = new RowErrors();

    private final BitSet incomplete = new BitSet();
    private final Map<Node, @Nullable String[]> columns = new HashMap<>();

    /** By node, the rows that leave it out and have no earlier value for it, or that compute it from such a node. */
    private final Map<Node, BitSet> unknown = new HashMap<>();

    /** Inputs come before the expressions that read them. */
    private final Set<Compute> steps = new LinkedHashSet<>();

    private final Evaluator.@Nullable Pending request;

    /** Reads the rows' columns, and starts the evaluation of the expressions. */
    BatchComputation(
            SourceRows rows,
            @Nullable EarlierInputs earlier,
            @Nullable Node filter,
            List<Node> wanted,
            Evaluator evaluator) {
        this.rows = rows;
        this.earlier = earlier;
        this.filter = filter;
        if (filter != null) {
            visit(filter, filterErrors);
        }
        wanted.forEach(node -> visit(node, errors));
        request = steps.isEmpty() || rows.size() == 0 ? null : evaluator.start(request());
    }

    /** Waits for the expressions. Until then their columns are missing. */
    void await(Runnable unanswered) throws InterruptedException {
        if (request != null) {
            List<Evaluation.Result> results = request.results(unanswered);
            int index = 0;
            for (Compute step : steps) {
                Evaluation.Result result = results.get(index++);
                columns.put(step, step.equals(filter) ? acceptFilter(step, result) : accept(step, result));
            }
        }
    }

    @Override
    public void close() {
        if (request != null) {
            request.close();
        }
    }

    int size() {
        return rows.size();
    }

    List<@Nullable String[]> columns(List<Node> nodes) {
        return nodes.stream().map(this::column).toList();
    }

    private @Nullable String[] column(Node node) {
        return columns.getOrDefault(node, new String[0]);
    }

    /** Whether any value differs from its text in the source, as the integer 7 does from {@code 007}. */
    boolean differsAsText(Read read) {
        SourceInput input = read.input();
        @Nullable String[] values = column(read);
        @Nullable
        String[] texts = rows.read(
                new SourceInput(input.column(), ValueType.TEXT, input.formerNames(), input.ofKey()), new RowErrors());
        for (int row = 0; row < values.length; row++) {
            String value = values[row];
            if (value != null && !value.equals(texts[row])) {
                return true;
            }
        }
        return false;
    }

    RowErrors errors() {
        return errors;
    }

    /**
     * Returns the rows that fail the filter, and drops their errors. A row for which the filter has no result gets the
     * reason as its error. Call this once all other errors are known.
     */
    BitSet applyFilter() {
        BitSet failing = new BitSet();
        if (filter != null) {
            @Nullable String[] results = column(filter);
            for (int row = 0; row < results.length; row++) {
                String reason = filterErrors.of(row);
                if (reason != null) {
                    errors.remove(row);
                    errors.add(row, reason, filterErrors.badColumns(row));
                } else if (!"true".equals(results[row])) {
                    errors.remove(row);
                    failing.set(row);
                }
            }
        }
        return failing;
    }

    /** See {@link MappedRows}. */
    BitSet incomplete() {
        return incomplete;
    }

    private void visit(Node node, RowErrors readErrors) {
        if (node instanceof Compute compute) {
            compute.inputs().values().forEach(input -> visit(input, readErrors));
            steps.add(compute);
        } else if (node instanceof Read read) {
            columns.computeIfAbsent(read, unused -> rows.read(read.input(), readErrors));
        } else {
            String[] unstated = new String[rows.size()];
            Arrays.fill(unstated, ValueText.UNSTATED);
            columns.put(node, unstated);
        }
    }

    private Evaluation request() {
        List<Node> order = new ArrayList<>(steps.stream()
                .flatMap(step -> step.inputs().values().stream())
                .filter(Read.class::isInstance)
                .distinct()
                .toList());
        List<@Nullable String[]> sent =
                order.stream().map(this::withoutUnstated).toList();
        order.addAll(steps);
        List<Evaluation.Step> program = new ArrayList<>();
        for (Compute step : steps) {
            Map<String, Integer> inputs = new HashMap<>();
            step.inputs().forEach((name, input) -> inputs.put(name, order.indexOf(input)));
            Set<String> booleans = Maps.filterValues(step.inputs(), BatchComputation::isBoolean)
                    .keySet();
            program.add(new Evaluation.Step(step.expression(), inputs, booleans, step.type(), zoneOf(step)));
        }
        return new Evaluation(rows.size(), sent, program);
    }

    /** A timestamp that is made of the source's text is in the source's zone; one made of a timestamp is in UTC already. */
    private @Nullable String zoneOf(Compute step) {
        boolean local = step.type() == ValueType.TIMESTAMP
                && !step.inputs().isEmpty()
                && step.inputs().values().stream().noneMatch(BatchComputation::comesFromTimestamp);
        return local && !rows.zone().equals(ZoneOffset.UTC) ? rows.zone().getId() : null;
    }

    private static boolean comesFromTimestamp(Node node) {
        if (node instanceof Compute compute) {
            return compute.type() == ValueType.TIMESTAMP
                    || compute.inputs().values().stream().anyMatch(BatchComputation::comesFromTimestamp);
        }
        return node instanceof Read read && read.input().type() == ValueType.TIMESTAMP;
    }

    private static boolean isBoolean(Node node) {
        return (node instanceof Read read && read.input().type() == ValueType.BOOLEAN)
                || (node instanceof Compute compute && compute.type() == ValueType.BOOLEAN);
    }

    /** The column as an expression reads it: an unstated value becomes its earlier one, or else null. */
    private @Nullable String[] withoutUnstated(Node node) {
        @Nullable String[] values = column(node).clone();
        for (int row = 0; row < values.length; row++) {
            if (!ValueText.stated(values[row])) {
                values[row] = earlier != null && node instanceof Read read ? earlier.value(row, read.input()) : null;
                if (!ValueText.stated(values[row])) {
                    values[row] = null;
                    unknownRows(node).set(row);
                }
            }
        }
        return values;
    }

    private BitSet unknownRows(Node node) {
        return unknown.computeIfAbsent(node, unused -> new BitSet());
    }

    /** Returns the filter's column. A row that leaves out an input whose earlier value isn't known gets an error. */
    private @Nullable String[] acceptFilter(Compute step, Evaluation.Result result) {
        step.inputs().forEach((name, input) -> {
            @Nullable String[] values = column(input);
            for (int row = 0; row < values.length; row++) {
                if (!ValueText.stated(values[row])
                        && (earlier == null || unknownRows(input).get(row))) {
                    filterErrors.add(
                            row,
                            "`where` reads the column '%s', which this row leaves out, and whose last value is not known"
                                    .formatted(name),
                            input.columnNames());
                    if (earlier == null) {
                        incomplete.set(row);
                    }
                }
            }
        });
        result.errors()
                .forEach((row, reason) -> filterErrors.add(row, step.label() + ": " + reason, step.columnNames()));
        return result.values();
    }

    /**
     * Returns the step's column. A row's result becomes unstated if the row states none of the inputs, or lacks one
     * that has no earlier value. An error counts only where the result is kept.
     */
    private @Nullable String[] accept(Compute step, Evaluation.Result result) {
        List<@Nullable String[]> inputs =
                step.inputs().values().stream().map(this::column).toList();
        @Nullable String[] values = result.values();
        BitSet unknownResults = unknownRows(step);
        step.inputs().values().forEach(input -> unknownResults.or(unknownRows(input)));
        unknownResults.stream().forEach(row -> values[row] = ValueText.UNSTATED);
        for (int row = 0; row < values.length; row++) {
            int unstated = 0;
            for (@Nullable String[] input : inputs) {
                unstated += ValueText.stated(input[row]) ? 0 : 1;
            }
            if (unstated > 0 && (earlier == null || unstated == inputs.size())) {
                values[row] = ValueText.UNSTATED;
                if (unstated < inputs.size()) {
                    incomplete.set(row);
                }
            }
        }
        result.errors().forEach((row, reason) -> {
            if (ValueText.stated(values[row])) {
                errors.add(row, step.label() + ": " + reason, step.columnNames());
            }
        });
        return values;
    }
}
