package dev.varve.expression.kernel;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalTime;

/** Arithmetic on durations, which are pandas' {@code Timedelta}: elapsed time, in which a day has 24 hours. */
public final class Durations {
    public static final long SECONDS_A_DAY = 86_400;

    private static final long MOST_DAYS = 100_000_000;
    private static final BigDecimal MOST_NANOS = nanos(Duration.ofDays(MOST_DAYS));
    private static final BigInteger BILLION = BigInteger.TEN.pow(9);

    private Durations() {}

    /** The whole days, rounded down: minus one hour has -1. */
    public static long days(Duration duration) {
        return Math.floorDiv(duration.toSeconds(), SECONDS_A_DAY);
    }

    /** The whole seconds beyond its {@link #days}. */
    public static long secondsOfDay(Duration duration) {
        return Math.floorMod(duration.toSeconds(), SECONDS_A_DAY);
    }

    public static BigDecimal nanos(Duration duration) {
        return BigDecimal.valueOf(duration.toSeconds(), -9).add(BigDecimal.valueOf(duration.toNanosPart()));
    }

    /** Rounds to whole nanoseconds, and fails the row if that is too long. */
    public static Duration ofNanos(BigDecimal nanos) {
        if (nanos.abs().compareTo(MOST_NANOS) > 0) {
            throw new EvaluationFailure("The duration is past the limit of " + MOST_DAYS + " days. Is the unit right?");
        }
        BigInteger[] parts =
                nanos.setScale(0, RoundingMode.HALF_EVEN).toBigInteger().divideAndRemainder(BILLION);
        return Duration.ofSeconds(parts[0].longValue(), parts[1].longValue());
    }

    public static Duration of(Number count, Duration unit) {
        return ofNanos(Numbers.toDecimal(count).multiply(nanos(unit)));
    }

    public static Duration add(Duration left, Duration right) {
        return ofNanos(nanos(left).add(nanos(right)));
    }

    public static Duration multiply(Duration duration, Number factor) {
        return cutLike(duration, nanos(of(factor, duration)));
    }

    public static Duration divide(Duration duration, Number divisor) {
        return cutLike(
                duration, nanos(duration).divide(divisor(duration, Numbers.toDecimal(divisor)), 0, RoundingMode.DOWN));
    }

    /** How often one goes into the other, with the digits of a float, as pandas gives them. */
    public static BigDecimal ratio(Duration left, Duration right) {
        double ratio = nanos(left)
                .divide(divisor(left, nanos(right)), MathContext.DECIMAL128)
                .doubleValue();
        BigDecimal exact = new BigDecimal(ratio);
        for (int digits = 15; ; digits++) {
            BigDecimal shorter = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (shorter.doubleValue() == ratio) {
                return shorter;
            }
        }
    }

    public static Number floorDivide(Duration left, Duration right) {
        return Numbers.integer(nanos(left)
                .divide(divisor(left, nanos(right)), 0, RoundingMode.FLOOR)
                .toBigInteger());
    }

    public static Duration remainder(Duration left, Duration right) {
        return left.minus(of(floorDivide(left, right), right));
    }

    /** Rounds to a multiple of the step. */
    public static Duration round(Duration duration, Duration step, RoundingMode mode) {
        return of(nanos(duration).divide(nanos(step), 0, mode), step);
    }

    /** As pandas prints one: {@code 1 days 02:00:00}, and minus one hour as {@code -1 days +23:00:00}. */
    static String print(Duration duration) {
        StringBuilder out =
                new StringBuilder().append(days(duration)).append(duration.isNegative() ? " days +" : " days ");
        return Timestamp.timeOfDay(
                        out, LocalTime.ofSecondOfDay(secondsOfDay(duration)).withNano(duration.toNanosPart()))
                .toString();
    }

    /** As pandas' {@code astype('str')}, which leaves the time out of whole days. */
    public static String printShort(Duration duration) {
        return secondsOfDay(duration) == 0 && duration.toNanosPart() == 0 ? days(duration) + " days" : print(duration);
    }

    /** pandas counts in microseconds unless a value needs nanoseconds, and drops what is left of a product or a quotient. */
    private static Duration cutLike(Duration operand, BigDecimal nanos) {
        return ofNanos(operand.toNanosPart() % 1_000 == 0 ? nanos.setScale(-3, RoundingMode.DOWN) : nanos);
    }

    private static BigDecimal divisor(Duration dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw new EvaluationFailure("Division by zero: " + PythonValues.quoted(dividend) + " is divided by zero.");
        }
        return divisor;
    }
}
