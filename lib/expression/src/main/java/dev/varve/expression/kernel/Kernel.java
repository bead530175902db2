package dev.varve.expression.kernel;

import java.util.Arrays;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes one step of an expression for a whole batch. A cell is null, a {@link EvaluationFailure}, or a value: a
 * {@code String}, a number as in {@link Numbers}, a {@code Boolean}, a {@link Timestamp}, a {@code LocalDate}, a
 * {@code Duration}, a {@link CalendarOffset} or a {@code String[]}.
 */
@FunctionalInterface
public interface Kernel {
    /** Computes a cell for each row. The array is new, and the caller may overwrite it. */
    Object[] run(InputBatch batch);

    static Kernel constant(@Nullable Object value) {
        return batch -> {
            Object[] cells = new Object[batch.rows()];
            Arrays.fill(cells, value);
            return cells;
        };
    }

    /** Applies a function to each value. Nulls and failures stay as they are. */
    default Kernel map(Step step) {
        return map(step, null);
    }

    /** Applies a function to each value, and gives a fixed result for nulls. */
    default Kernel map(Step step, @Nullable Object forNull) {
        return batch -> {
            Object[] cells = run(batch);
            for (int row = 0; row < cells.length; row++) {
                Object cell = cells[row];
                if (cell == null) {
                    cells[row] = forNull;
                } else if (!(cell instanceof EvaluationFailure)) {
                    try {
                        cells[row] = step.apply(cell);
                    } catch (EvaluationFailure failure) {
                        cells[row] = failure;
                    }
                }
            }
            return cells;
        };
    }

    /** Applies a function to each pair of values, and gives a fixed result where either is null. */
    default Kernel combine(Kernel other, BiFunction<Object, Object, @Nullable Object> step, @Nullable Object forNull) {
        return batch -> {
            Object[] cells = run(batch);
            Object[] others = other.run(batch);
            for (int row = 0; row < cells.length; row++) {
                if (cells[row] instanceof EvaluationFailure) {
                    continue;
                }
                if (others[row] instanceof EvaluationFailure) {
                    cells[row] = others[row];
                } else if (cells[row] == null || others[row] == null) {
                    cells[row] = forNull;
                } else {
                    try {
                        cells[row] = step.apply(cells[row], others[row]);
                    } catch (EvaluationFailure failure) {
                        cells[row] = failure;
                    }
                }
            }
            return cells;
        };
    }

    /** Fails each row whose text is longer than {@link InputBatch#lengthLimit} allows. */
    default Kernel bounded() {
        return batch -> {
            Object[] cells = run(batch);
            for (int row = 0; row < cells.length; row++) {
                if (cells[row] instanceof String text
                        && text.length() > InputBatch.BASE_LENGTH_LIMIT
                        && text.length() > batch.lengthLimit(row)) {
                    cells[row] = InputBatch.tooLong(text);
                }
            }
            return cells;
        };
    }

    /**
     * Applies a function whose result could be too large to build first and check afterwards. The function is given the
     * row's length limit and must fail as soon as it passes that.
     */
    default Kernel grow(Growth growth) {
        return batch -> {
            Object[] cells = run(batch);
            for (int row = 0; row < cells.length; row++) {
                if (cells[row] != null && !(cells[row] instanceof EvaluationFailure)) {
                    try {
                        cells[row] = growth.apply(PythonValues.text(cells[row]), batch.lengthLimit(row));
                    } catch (EvaluationFailure failure) {
                        cells[row] = failure;
                    }
                }
            }
            return cells;
        };
    }

    /** A function of one value, which may throw a {@link EvaluationFailure}. */
    @FunctionalInterface
    interface Step {
        @Nullable
        Object apply(Object value);
    }

    /** A function of a text, which is also given the greatest length that its result may have. */
    @FunctionalInterface
    interface Growth {
        @Nullable
        Object apply(String text, long lengthLimit);
    }
}
