package dev.varve.expression.function;

import static dev.varve.expression.function.FunctionDefinition.method;
import static dev.varve.expression.function.FunctionDefinition.property;
import static dev.varve.expression.function.Parameter.optional;
import static dev.varve.expression.function.Parameter.required;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.CalendarOffset;
import dev.varve.expression.kernel.DurationParser;
import dev.varve.expression.kernel.Durations;
import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Numbers;
import dev.varve.expression.kernel.PythonValues;
import dev.varve.expression.kernel.Timestamp;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The functions that make durations and calendar offsets, and take durations apart. */
final class DurationFunctions {
    private static final List<String> FIXED_PARTS =
            List.of("weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds");
    private static final List<String> CALENDAR_PARTS =
            List.of("years", "months", "weeks", "days", "hours", "minutes", "seconds");
    private static final Parameter UNIT = optional("unit", Kind.TEXT, null);
    private static final BigDecimal MOST_MONTHS = BigDecimal.valueOf(12 * 10_000);

    static final List<FunctionDefinition> FUNCTIONS = List.of(
            method(Receiver.SINGLE, "pd.Timedelta", withParts(FIXED_PARTS, optional("value", Kind.VALUE, null), UNIT))
                    .about(
                            "A [duration](#date-arithmetic): `pd.Timedelta(days=30)`, `pd.Timedelta('1h30m')` or `pd.Timedelta(90, 'min')`.")
                    .gives(Type.DURATION, DurationFunctions::timedelta),
            method(
                            Receiver.SINGLE,
                            "pd.to_timedelta",
                            required("arg", Kind.VALUE),
                            UNIT,
                            optional("errors", Kind.TEXT, "raise"))
                    .about(
                            "Reads text such as `2 days`, `01:30:00` or `PT90M`, or a number of `W`, `D`, `h`, `min`, `s`, `ms`, `us` or `ns`. Without a unit, a number counts nanoseconds.")
                    .gives(Type.DURATION, call -> read(call, "arg", call.coerces())),
            method(Receiver.SINGLE, "pd.DateOffset", withParts(CALENDAR_PARTS, optional("n", Kind.INTEGER, 1L)))
                    .about(
                            "A step on the calendar and the local clock, taken `n` times. January 31 plus a month is the last of February.")
                    .gives(Type.OFFSET, DurationFunctions::offset),
            part("dt.days", "The whole days, rounded down: minus one hour has -1.", Durations::days),
            part("dt.seconds", "The whole seconds beyond `days`, from 0 to 86399.", Durations::secondsOfDay),
            part("dt.microseconds", "The microseconds beyond `seconds`.", duration -> duration.toNanosPart() / 1_000L),
            method(Receiver.DURATION, "dt.total_seconds")
                    .about("Its whole length in seconds, as a decimal.")
                    .gives(
                            Type.NUMBER,
                            call -> call.map(value -> Durations.ratio((Duration) value, Duration.ofSeconds(1)))));

    private DurationFunctions() {}

    private static Parameter[] withParts(List<String> parts, Parameter... first) {
        return Stream.concat(Stream.of(first), parts.stream().map(part -> optional(part, Kind.VALUE, 0L)))
                .toArray(Parameter[]::new);
    }

    private static FunctionDefinition part(String name, String description, Function<Duration, Long> part) {
        return property(Receiver.DURATION, name)
                .about(description)
                .gives(Type.NUMBER, call -> call.map(value -> part.apply((Duration) value)));
    }

    private static Kernel timedelta(FunctionCall call) {
        List<String> parts = FIXED_PARTS.stream().filter(call::isGiven).toList();
        if (parts.isEmpty() != call.isGiven("value") || (!parts.isEmpty() && call.value("unit") != null)) {
            throw call.mistake(
                    "value", "Give either a value, as in pd.Timedelta('1 day'), or parts, as in pd.Timedelta(days=1).");
        }
        return parts.stream()
                .map(part -> call.numbers(part).map(count -> Durations.of((Number) count, unitOf(part))))
                .reduce((sum, part) -> sum.combine(part, (a, b) -> Durations.add((Duration) a, (Duration) b), null))
                .orElseGet(() -> read(call, "value", false));
    }

    private static Kernel read(FunctionCall call, String argument, boolean coerce) {
        Type from = call.receiver().type();
        if (from != Type.DURATION && !Receiver.NUMBER.accepts(from)) {
            throw call.mistake(
                    argument, "Can't make a duration of " + from.phrase() + ". Subtract one time from another.");
        }
        Duration unit = call.value("unit") instanceof String name
                ? call.prepare("unit", () -> DurationParser.unit(name))
                : null;
        return call.receiver().read(call.position(argument), value -> {
            try {
                if (Timestamp.isMissing(value)) {
                    return null;
                }
                return value instanceof Duration || (unit == null && value instanceof String)
                        ? DurationParser.of(value)
                        : Durations.of(Numbers.of(value), unit == null ? Duration.ofNanos(1) : unit);
            } catch (EvaluationFailure failure) {
                if (coerce) {
                    return null;
                }
                throw failure;
            }
        });
    }

    /** Without any part it is a day, as in pandas. */
    private static Kernel offset(FunctionCall call) {
        BigDecimal times = BigDecimal.valueOf(call.integer("n"));
        return CALENDAR_PARTS.stream()
                .filter(call::isGiven)
                .map(part -> call.numbers(part)
                        .map(count ->
                                offset(part, Numbers.toDecimal((Number) count).multiply(times))))
                .reduce((sum, part) -> sum.combine(part, (a, b) -> ((CalendarOffset) a).plus((CalendarOffset) b), null))
                .orElseGet(() -> Kernel.constant(call.prepare("n", () -> offset("days", times))));
    }

    private static CalendarOffset offset(String part, BigDecimal count) {
        if (FIXED_PARTS.contains(part)) {
            return new CalendarOffset(0, Durations.of(count, unitOf(part)));
        }
        BigDecimal months = part.equals("years") ? count.multiply(BigDecimal.valueOf(12)) : count;
        if (count.stripTrailingZeros().scale() > 0 || months.abs().compareTo(MOST_MONTHS) > 0) {
            throw new EvaluationFailure(
                    PythonValues.quoted(count) + " is not a whole number of " + part + " within 10,000 years.");
        }
        return new CalendarOffset(months.longValue(), Duration.ZERO);
    }

    private static Duration unitOf(String part) {
        return DurationParser.unit(part.equals("weeks") ? "W" : part);
    }
}
