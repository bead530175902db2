package dev.varve.expression.kernel;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Kernels that choose between the cells of other kernels. All of those are computed, but a failure counts only if its
 * cell is chosen. So in {@code (`a` / `b`).where(`b` != '0', 0)}, the division by zero fails no row.
 */
public final class Conditionals {
    private Conditionals() {}

    /** Logical and, in which a null counts as false. */
    public static Kernel and(Kernel left, Kernel right) {
        return choose(left, right.map(truth -> truth, false), Kernel.constant(false));
    }

    public static Kernel or(Kernel left, Kernel right) {
        return choose(left, Kernel.constant(true), right.map(truth -> truth, false));
    }

    /**
     * Keeps the value in each row whose condition equals {@code wanted}, and takes the cell of {@code other} in the
     * rest.
     *
     * @param missingIsDecimal whether a number that replaces a null or a failure becomes a decimal
     */
    public static Kernel keep(Kernel values, Kernel condition, boolean wanted, Kernel other, boolean missingIsDecimal) {
        return batch -> {
            Object[] cells = values.run(batch);
            Object[] conditions = condition.run(batch);
            Object[] others = other.run(batch);
            for (int row = 0; row < cells.length; row++) {
                if (conditions[row] instanceof EvaluationFailure) {
                    cells[row] = conditions[row];
                } else if (isTrue(conditions[row]) != wanted) {
                    boolean decimal = missingIsDecimal && !(cells[row] instanceof Number);
                    cells[row] = inPlaceOf(decimal ? BigDecimal.ZERO : cells[row], others[row]);
                }
            }
            return cells;
        };
    }

    public static Kernel fill(Kernel values, Kernel other) {
        return batch -> {
            Object[] cells = values.run(batch);
            Object[] others = other.run(batch);
            for (int row = 0; row < cells.length; row++) {
                if (cells[row] == null) {
                    cells[row] = others[row];
                }
            }
            return cells;
        };
    }

    /**
     * Limits each number to its bound. A null bound is no limit.
     *
     * @param sign 1 for an upper bound, -1 for a lower one
     */
    public static Kernel clip(Kernel numbers, Kernel bound, int sign) {
        return batch -> {
            Object[] cells = numbers.run(batch);
            Object[] bounds = bound.run(batch);
            for (int row = 0; row < cells.length; row++) {
                if (cells[row] instanceof Number number
                        && (bounds[row] instanceof EvaluationFailure
                                || (bounds[row] instanceof Number limit
                                        && sign * Arithmetic.compare(number, limit) > 0))) {
                    cells[row] = inPlaceOf(number, bounds[row]);
                }
            }
            return cells;
        };
    }

    /**
     * The value to store when {@code replacement} takes the place of {@code old}. As in pandas, a number takes on the
     * old number's type if that loses nothing: 5 in place of 1.5 is 5.0, and 5.0 in place of 1 is 5.
     */
    public static @Nullable Object inPlaceOf(@Nullable Object old, @Nullable Object replacement) {
        if (!(old instanceof Number) || !(replacement instanceof Number number)) {
            return replacement;
        }
        if (old instanceof BigDecimal) {
            return Numbers.toDecimal(number);
        }
        Number whole = Numbers.toInteger(number);
        return Arithmetic.compare(whole, number) == 0 ? whole : number;
    }

    private static Kernel choose(Kernel condition, Kernel ifTrue, Kernel ifFalse) {
        return keep(ifTrue, condition, true, ifFalse, false);
    }

    private static boolean isTrue(@Nullable Object cell) {
        return cell instanceof Boolean truth && truth;
    }
}
