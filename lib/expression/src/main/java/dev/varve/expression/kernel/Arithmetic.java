package dev.varve.expression.kernel;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Exact arithmetic with Python's rules: integers stay integers except in a quotient, and division floors. */
public final class Arithmetic {
    private Arithmetic() {}

    public static Number add(Number left, Number right) {
        if (left instanceof Long a && right instanceof Long b && isSmall(a) && isSmall(b)) {
            return a + b;
        }
        return typed(Numbers.toDecimal(left).add(Numbers.toDecimal(right)), left, right);
    }

    public static Number subtract(Number left, Number right) {
        if (left instanceof Long a && right instanceof Long b && isSmall(a) && isSmall(b)) {
            return a - b;
        }
        return typed(Numbers.toDecimal(left).subtract(Numbers.toDecimal(right)), left, right);
    }

    public static Number multiply(Number left, Number right) {
        if (left instanceof Long a && right instanceof Long b && Math.multiplyHigh(a, b) == (a * b) >> 63) {
            return a * b;
        }
        return typed(Numbers.toDecimal(left).multiply(Numbers.toDecimal(right)), left, right);
    }

    public static Number divide(Number left, Number right) {
        return Numbers.bounded(Numbers.toDecimal(left).divide(divisor(left, right), MathContext.DECIMAL64));
    }

    public static Number floorDivide(Number left, Number right) {
        if (left instanceof Long a && right instanceof Long b && isSmall(a) && b != 0) {
            return Math.floorDiv(a, b);
        }
        return typed(Numbers.toDecimal(left).divide(divisor(left, right), 0, RoundingMode.FLOOR), left, right);
    }

    public static Number remainder(Number left, Number right) {
        if (left instanceof Long a && right instanceof Long b && b != 0) {
            return Math.floorMod(a, b);
        }
        return subtract(left, multiply(floorDivide(left, right), right));
    }

    public static Number negate(Number number) {
        return subtract(0L, number);
    }

    public static Number abs(Number number) {
        return compare(number, 0L) < 0 ? negate(number) : number;
    }

    /** Ties go to the even digit. Negative places round to tens, hundreds and so on. */
    public static Number round(Number number, int places) {
        if (places >= (number instanceof BigDecimal decimal ? decimal.scale() : 0)) {
            return number;
        }
        int scale = Math.max(places, -Numbers.MOST_DIGITS - 1);
        return typed(Numbers.toDecimal(number).setScale(scale, RoundingMode.HALF_EVEN), number, number);
    }

    static int compare(Number left, Number right) {
        if (left instanceof Long a && right instanceof Long b) {
            return Long.compare(a, b);
        }
        return Numbers.toDecimal(left).compareTo(Numbers.toDecimal(right));
    }

    /** Whether a sum or difference of two such numbers is sure to fit a long. */
    private static boolean isSmall(long number) {
        return number > Long.MIN_VALUE / 2 && number < Long.MAX_VALUE / 2;
    }

    private static BigDecimal divisor(Number left, Number right) {
        BigDecimal divisor = Numbers.toDecimal(right);
        if (divisor.signum() == 0) {
            throw new EvaluationFailure("Division by zero: " + PythonValues.quoted(left) + " is divided by "
                    + PythonValues.quoted(right) + ".");
        }
        return divisor;
    }

    private static Number typed(BigDecimal result, Number left, Number right) {
        return left instanceof BigDecimal || right instanceof BigDecimal
                ? Numbers.bounded(result)
                : Numbers.integer(result.toBigInteger());
    }
}
