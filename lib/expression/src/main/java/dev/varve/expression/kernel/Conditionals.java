package dev.varve.expression.kernel;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Kernels that choose between cells. A failure counts only in the cell that is chosen, so a condition can guard a
 * conversion or a division.
 */
public final class Conditionals {
    private Conditionals() {}

    /** A null counts as false. */
    public static Kernel and(Kernel left, Kernel right) {
        return choose(left, right.map(truth -> truth, false), Kernel.constant(false));
    }

    public static Kernel or(Kernel left, Kernel right) {
        return choose(left, Kernel.constant(true), right.map(truth -> truth, false));
    }

    /**
     * Keeps each value whose condition is as wanted, and takes the other kernel's cell for the rest.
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

    /** Moves each number that lies beyond its bound, on the side that the sign gives, to it. Null is no bound. */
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

    /** As in pandas, a number that replaces another takes on its type where that loses nothing. */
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
