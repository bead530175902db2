package dev.varve.expression.kernel;

import java.util.Arrays;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Computes one step of an expression for a whole batch. A cell is null, a {@link EvaluationFailure}, or a value: a
 * {@code String}, a number as in {@link Numbers}, a {@code Boolean}, a {@link Timestamp}, a {@code LocalDate} or a
 * {@code String[]}.
 */
@FunctionalInterface
public interface Kernel {
    /** Gives a new column, which the caller may overwrite. */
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
    default Kernel combine(Kernel other, BinaryOperator<Object> step, @Nullable Object forNull) {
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

    /** Fails each text that has outgrown its row's {@link InputBatch#room room}. */
    default Kernel bounded() {
        return batch -> {
            Object[] cells = run(batch);
            for (int row = 0; row < cells.length; row++) {
                if (cells[row] instanceof String text
                        && text.length() > InputBatch.ROOM
                        && text.length() > batch.room(row)) {
                    cells[row] = InputBatch.outgrown(text);
                }
            }
            return cells;
        };
    }

    /** Applies a function that could make a text so long that it has to watch the row's room as it goes. */
    default Kernel grow(Growth growth) {
        return batch -> {
            Object[] cells = run(batch);
            for (int row = 0; row < cells.length; row++) {
                if (cells[row] != null && !(cells[row] instanceof EvaluationFailure)) {
                    try {
                        cells[row] = growth.apply(PythonValues.text(cells[row]), batch.room(row));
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

    /** A function of a text and the length that its result may have. */
    @FunctionalInterface
    interface Growth {
        @Nullable
        Object apply(String text, long room);
    }
}
