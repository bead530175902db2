package dev.varve.mapping.evaluation;

import dev.varve.model.value.ValueType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All of a batch's expressions, with the columns that they name. Each step's result becomes a further column, so a
 * later step can read it.
 */
public record Evaluation(int rows, List<@Nullable String[]> columns, List<Step> steps) {
    /**
     * One expression.
     *
     * @param inputs for each of the expression's names, the index of its column
     * @param booleans those of the names that are boolean properties
     * @param type the result becomes this type's canonical text
     * @param zone where a resulting timestamp without an offset was written; null for UTC
     */
    public record Step(
            String expression,
            Map<String, Integer> inputs,
            Set<String> booleans,
            ValueType type,
            @Nullable String zone) {
        /** An expression over text. */
        public Step(String expression, Map<String, Integer> inputs, ValueType type) {
            this(expression, inputs, Set.of(), type, null);
        }
    }

    /** One step's result. A row with an error is null, here and in each step that depends on this one. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
    public record Result(@Nullable String[] values, Map<Integer, String> errors) {}

    public Evaluation slice(int from, int to) {
        return new Evaluation(
                to - from,
                columns.stream()
                        .map(column -> Arrays.copyOfRange(column, from, to))
                        .toList(),
                steps);
    }

    /** Each step's result for all rows, from the results of consecutive slices. */
    public List<Result> join(List<List<Result>> slices) {
        return IntStream.range(0, steps.size())
                .mapToObj(step -> join(slices, step))
                .toList();
    }

    private Result join(List<List<Result>> slices, int step) {
        @Nullable String[] values = new String[rows];
        Map<Integer, String> errors = new HashMap<>();
        int filled = 0;
        for (List<Result> slice : slices) {
            Result part = slice.get(step);
            int first = filled;
            System.arraycopy(part.values(), 0, values, first, part.values().length);
            part.errors().forEach((row, reason) -> errors.put(first + row, reason));
            filled += part.values().length;
        }
        return new Result(values, errors);
    }

    /** Results in which every row of every step has that error. */
    public List<Result> failed(String reason) {
        Map<Integer, String> errors = new HashMap<>();
        IntStream.range(0, rows).forEach(row -> errors.put(row, reason));
        return steps.stream().map(step -> new Result(new String[rows], errors)).toList();
    }
}
