package dev.varve.core.batch;

import dev.varve.core.value.ValueType;
import java.util.List;
import java.util.Map;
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
     * @param type the result becomes this type's canonical text
     */
    public record Step(String expression, Map<String, Integer> inputs, ValueType type) {}

    /** One step's result. A row with an error is null. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
    public record Result(@Nullable String[] values, Map<Integer, String> errors) {}
}
