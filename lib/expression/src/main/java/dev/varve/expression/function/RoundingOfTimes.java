package dev.varve.expression.function;

import static dev.varve.expression.function.FunctionDefinition.method;
import static dev.varve.expression.function.Parameter.required;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.DurationParser;
import dev.varve.expression.kernel.Durations;
import dev.varve.expression.kernel.Timestamp;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;

/** The functions that round timestamps and durations. A timestamp is rounded on its local clock. */
final class RoundingOfTimes {
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
    private static final Pattern FREQUENCY = Pattern.compile("([1-9]\\d{0,6})?([DdhH]|min|s|ms|us|ns)");

    static final List<FunctionDefinition> FUNCTIONS = List.of(
            method(Receiver.TIMESTAMP, "dt.normalize")
                    .about("Midnight of its day.")
                    .gives(
                            "a timestamp",
                            call -> TypedKernel.zoned(call.receiver().zone(), call.map(value -> {
                                Timestamp time = (Timestamp) value;
                                return time.withLocal(time.local().truncatedTo(ChronoUnit.DAYS));
                            }))),
            rounding("dt.floor", "Rounds down to a step such as `'D'`, `'h'`, `'15min'` or `'s'`.", RoundingMode.FLOOR),
            rounding("dt.ceil", "As `floor`, but up.", RoundingMode.CEILING),
            rounding(
                    "dt.round",
                    "As `floor`, but to the nearest step, with ties to the even one.",
                    RoundingMode.HALF_EVEN));

    private RoundingOfTimes() {}

    private static FunctionDefinition rounding(String name, String description, RoundingMode mode) {
        return method(
                        Receiver.TIMESTAMP_OR_DURATION,
                        name,
                        required("freq", Kind.TEXT),
                        ZoneFunctions.AMBIGUOUS,
                        ZoneFunctions.NONEXISTENT)
                .about(description)
                .gives("the same", call -> round(call, mode));
    }

    private static TypedKernel round(FunctionCall call, RoundingMode mode) {
        String frequency = call.text("freq");
        if (!FREQUENCY.matcher(frequency).matches()) {
            throw call.mistake(
                    "freq",
                    "freq must be D, h, min, s, ms, us or ns, or a multiple such as '15min'."
                            + " For a month's first day, write .dt.strftime('%Y-%m-01').");
        }
        Duration step = DurationParser.of(Character.isDigit(frequency.charAt(0)) ? frequency : "1" + frequency);
        if (call.receiver().type() == Type.DURATION) {
            return new TypedKernel(Type.DURATION, call.map(value -> Durations.round((Duration) value, step, mode)));
        }
        return TypedKernel.zoned(call.receiver().zone(), ZoneFunctions.map(call, (time, changes) -> {
            Duration rounded = Durations.round(Timestamp.between(EPOCH, time.local()), step, mode);
            return time.withLocal(EPOCH.plus(rounded), changes);
        }));
    }
}
