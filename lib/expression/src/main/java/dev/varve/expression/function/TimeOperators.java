package dev.varve.expression.function;

import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.kernel.CalendarOffset;
import dev.varve.expression.kernel.Durations;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Timestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators where a side is a timestamp, a date, a duration or a calendar offset. */
final class TimeOperators {
    private TimeOperators() {}

    /** Whether the operator is one of these. A {@code +} of text and a timestamp joins text. */
    static boolean apply(String operator, Type left, Type right) {
        boolean joins = operator.equals("+") && (left.mayBeText() || right.mayBeText());
        return left.isSpan() || right.isSpan() || (!joins && (left.isTime() || right.isTime()));
    }

    static TypedKernel negate(TypedKernel span) {
        return new TypedKernel(
                span.type(),
                span.kernel()
                        .map(value -> value instanceof Duration duration
                                ? duration.negated()
                                : ((CalendarOffset) value).negated()));
    }

    static TypedKernel binary(int position, String operator, TypedKernel left, TypedKernel right) {
        TypedKernel result = switch (operator) {
            case "+" -> right.type().isTime() ? sum(right, left, false) : sum(left, right, false);
            case "-" -> right.type().isSpan() ? sum(left, negate(right), true) : difference(position, left, right);
            case "*" ->
                left.type() == Type.DURATION
                        ? scaled(position, left, right, Durations::multiply)
                        : scaled(position, right, left, Durations::multiply);
            default -> quotient(position, operator, left, right);
        };
        if (result == null) {
            throw new CompileException(
                    position,
                    operator + " can't take " + left.type().phrase() + " and "
                            + right.type().phrase() + ". " + remedy(left.type(), right.type()));
        }
        return result;
    }

    private static String remedy(Type left, Type right) {
        if (left.mayBeText() || right.mayBeText()) {
            return "Read the text with pd.to_datetime(...) or pd.to_timedelta(...). To join texts, write .astype('str').";
        }
        return left.isTime() || right.isTime()
                ? "Add or subtract a duration, such as pd.Timedelta(days=1), or subtract another time."
                : "For a number, take .dt.days or .dt.total_seconds(). For a duration, write pd.Timedelta(days=1).";
    }

    /** {@code negated} says that the span was subtracted. A date takes only the whole days of the span as it was written. */
    private static @Nullable TypedKernel sum(TypedKernel start, TypedKernel span, boolean negated) {
        if (start.type() == Type.DURATION && span.type() == Type.DURATION) {
            return combine(Type.DURATION, start, span.kernel(), (a, b) -> Durations.add((Duration) a, (Duration) b));
        }
        if (start.type() == Type.DATE && span.type() == Type.DURATION) {
            return combine(
                    Type.DATE,
                    start,
                    span.kernel(),
                    (date, time) -> plusDays((LocalDate) date, (Duration) time, negated));
        }
        if (!start.type().isTime() || !span.type().isSpan()) {
            return null;
        }
        return TypedKernel.zoned(
                start.zone(),
                start.kernel()
                        .combine(
                                span.kernel(),
                                (time, step) -> step instanceof CalendarOffset offset
                                        ? offset.addTo(Timestamp.of(time))
                                        : Timestamp.of(time).plus((Duration) step),
                                null));
    }

    private static LocalDate plusDays(LocalDate date, Duration span, boolean negated) {
        long days = negated ? -Durations.days(span.negated()) : Durations.days(span);
        return Timestamp.of(date).plus(Duration.ofDays(days)).local().toLocalDate();
    }

    /** Text on either side is read as a timestamp. */
    private static @Nullable TypedKernel difference(int position, TypedKernel left, TypedKernel right) {
        if (!mayBeTime(left.type()) || !mayBeTime(right.type())) {
            return null;
        }
        return new TypedKernel(
                Type.DURATION,
                left.timestamps(position, right.zone())
                        .combine(
                                right.timestamps(position, left.zone()),
                                (a, b) -> ((Timestamp) a).since((Timestamp) b),
                                null));
    }

    private static boolean mayBeTime(Type type) {
        return type.isTime() || type.mayBeText() || type == Type.NONE;
    }

    private static @Nullable TypedKernel quotient(int position, String operator, TypedKernel left, TypedKernel right) {
        if (left.type() != Type.DURATION || right.type() != Type.DURATION) {
            return operator.equals("%") ? null : scaled(position, left, right, Durations::divide);
        }
        BiFunction<Duration, Duration, Object> step = switch (operator) {
            case "/" -> Durations::ratio;
            case "//" -> Durations::floorDivide;
            default -> Durations::remainder;
        };
        Type type = operator.equals("%") ? Type.DURATION : Type.NUMBER;
        return combine(type, left, right.kernel(), (a, b) -> step.apply((Duration) a, (Duration) b));
    }

    private static @Nullable TypedKernel scaled(
            int position, TypedKernel duration, TypedKernel number, BiFunction<Duration, Number, Duration> step) {
        return duration.type() == Type.DURATION && Receiver.NUMBER.accepts(number.type())
                ? combine(
                        Type.DURATION,
                        duration,
                        number.numbers(position),
                        (a, b) -> step.apply((Duration) a, (Number) b))
                : null;
    }

    private static TypedKernel combine(
            Type type, TypedKernel left, Kernel right, BiFunction<Object, Object, Object> step) {
        return new TypedKernel(type, left.kernel().combine(right, step, null));
    }
}
