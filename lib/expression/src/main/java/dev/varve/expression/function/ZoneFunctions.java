package dev.varve.expression.function;

import static dev.varve.expression.function.FunctionDefinition.method;
import static dev.varve.expression.function.Parameter.optional;
import static dev.varve.expression.function.Parameter.required;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.ClockChanges;
import dev.varve.expression.kernel.ClockChanges.Repeated;
import dev.varve.expression.kernel.ClockChanges.Skipped;
import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.PythonValues;
import dev.varve.expression.kernel.Timestamp;
import dev.varve.expression.text.Suggestions;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The functions that give timestamps a time zone, or another one. */
final class ZoneFunctions {
    static final Parameter AMBIGUOUS = optional("ambiguous", Kind.CONSTANT, "raise");
    static final Parameter NONEXISTENT = optional("nonexistent", Kind.VALUE, "raise");

    /** The tz database has these names, and Java has them only as aliases. */
    private static final Map<String, String> ALIASES =
            Map.of("EST", "-05:00", "MST", "-07:00", "HST", "-10:00", "utc", "UTC");

    static final List<FunctionDefinition> FUNCTIONS = List.of(
            method(Receiver.TIMESTAMP, "dt.tz_localize", required("tz", Kind.CONSTANT), AMBIGUOUS, NONEXISTENT)
                    .about(
                            "Says which [zone](#time-zones) a time without one is in. `None` drops the zone and keeps the local time.")
                    .gives("a timestamp", ZoneFunctions::localize),
            method(Receiver.TIMESTAMP, "dt.tz_convert", required("tz", Kind.CONSTANT))
                    .about("The same moment in another zone. `None` gives it in UTC, without a zone.")
                    .gives("a timestamp", ZoneFunctions::convert));

    private ZoneFunctions() {}

    /** The argument {@code tz}; null for {@code None}. */
    static @Nullable ZoneId zone(FunctionCall call) {
        Object given = call.value("tz");
        if (given == null) {
            return null;
        }
        String name = given instanceof String text ? text : "";
        try {
            ZoneId zone = ZoneId.of(name, ALIASES);
            return zone.getId().startsWith("UTC") ? zone.normalized() : zone;
        } catch (DateTimeException e) {
            throw call.mistake(
                    "tz",
                    "There is no time zone " + PythonValues.quoted(given) + "."
                            + Suggestions.didYouMean(name, new TreeSet<>(ZoneId.getAvailableZoneIds()))
                            + " Write a name such as 'Europe/Oslo' or 'UTC', or an offset such as '+05:30'.");
        }
    }

    /** Maps the receiver's timestamps, as the arguments {@link #AMBIGUOUS} and {@link #NONEXISTENT} say. */
    static Kernel map(FunctionCall call, BiFunction<Timestamp, ClockChanges, @Nullable Object> step) {
        Repeated repeated = repeated(call);
        TypedKernel nonexistent = call.operand("nonexistent");
        if (nonexistent.type() == Type.DURATION) {
            return call.receiver()
                    .kernel()
                    .combine(
                            nonexistent.kernel(),
                            (time, shift) -> step.apply(
                                    (Timestamp) time, new ClockChanges(repeated, Skipped.SHIFT, (Duration) shift)),
                            null);
        }
        ClockChanges changes = new ClockChanges(repeated, skipped(call), Duration.ZERO);
        return call.map(time -> step.apply((Timestamp) time, changes));
    }

    private static Repeated repeated(FunctionCall call) {
        Object given = call.value("ambiguous");
        if (given instanceof Boolean first) {
            return first ? Repeated.FIRST : Repeated.SECOND;
        }
        if (!"raise".equals(given) && !"NaT".equals(given)) {
            throw call.mistake(
                    "ambiguous",
                    "ambiguous must be 'raise', 'NaT', True for the first of the two times, or False for the second."
                            + " Each row is computed alone, so nothing can be inferred from the others.");
        }
        return "NaT".equals(given) ? Repeated.NULL : Repeated.RAISE;
    }

    private static Skipped skipped(FunctionCall call) {
        if (!(call.value("nonexistent") instanceof String)) {
            throw call.mistake("nonexistent", "nonexistent must be a word such as 'shift_forward', or a duration.");
        }
        return switch (call.choice("nonexistent", List.of("raise", "NaT", "shift_forward", "shift_backward"))) {
            case "raise" -> Skipped.RAISE;
            case "NaT" -> Skipped.NULL;
            case "shift_forward" -> Skipped.FORWARD;
            default -> Skipped.BACKWARD;
        };
    }

    private static TypedKernel localize(FunctionCall call) {
        ZoneId zone = zone(call);
        if (zone != null && call.receiver().zone() != null) {
            throw call.mistake("tz", "This time has a zone already. To change it, write .dt.tz_convert(...).");
        }
        return TypedKernel.zoned(zone, map(call, (time, changes) -> {
            if (zone == null) {
                return time.withoutZone();
            }
            if (time.offset() != null) {
                throw new EvaluationFailure(
                        PythonValues.quoted(time) + " has a zone already. To change it, write .dt.tz_convert(...).");
            }
            return changes.localize(time.local(), zone);
        }));
    }

    private static TypedKernel convert(FunctionCall call) {
        ZoneId zone = zone(call);
        return TypedKernel.zoned(zone, call.map(value -> {
            Timestamp time = (Timestamp) value;
            if (time.offset() == null) {
                throw new EvaluationFailure(PythonValues.quoted(time) + " has no zone to convert from."
                        + " Say which it is in first, as in .dt.tz_localize('UTC').");
            }
            return zone == null ? time.withoutOffset(ChronoUnit.NANOS) : time.in(zone);
        }));
    }
}
