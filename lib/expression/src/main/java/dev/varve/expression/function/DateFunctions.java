package dev.varve.expression.function;

import static dev.varve.expression.function.FunctionDefinition.method;
import static dev.varve.expression.function.FunctionDefinition.property;
import static dev.varve.expression.function.Parameter.optional;
import static dev.varve.expression.function.Parameter.required;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.PythonValues;
import dev.varve.expression.kernel.Timestamp;
import dev.varve.expression.kernel.TimestampParser;
import dev.varve.expression.kernel.TimestampPrinter;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** The functions that read, print and take apart timestamps. */
final class DateFunctions {
    private static final List<String> ISO_FORMATS = List.of("ISO8601", "mixed");

    static final List<FunctionDefinition> FUNCTIONS = List.of(
            method(
                            Receiver.SINGLE,
                            "pd.to_datetime",
                            required("arg", Kind.VALUE),
                            optional("errors", Kind.TEXT, "raise"),
                            optional("utc", Kind.TRUTH, false),
                            optional("format", Kind.TEXT, null),
                            optional("exact", Kind.TRUTH, true),
                            optional("unit", Kind.TEXT, null))
                    .about(
                            "Reads text in an ISO form or in `format`, or a number of `D`, `s`, `ms`, `us` or `ns` since 1970. `errors='coerce'` gives null for a bad value, `utc=True` converts to UTC, and `exact=False` looks for the format anywhere.")
                    .gives("a timestamp", DateFunctions::toTimestamp),
            method(Receiver.SINGLE, "pd.Timestamp", required("ts_input", Kind.TEXT), optional("tz", Kind.TEXT, null))
                    .about("A fixed time, in an ISO form.")
                    .gives("a timestamp", call -> {
                        ZoneId zone = ZoneFunctions.zone(call);
                        return TypedKernel.zoned(zone, call.receiver().timestamps(call.position("ts_input"), zone));
                    }),
            method(Receiver.TIMESTAMP, "dt.strftime", required("date_format", Kind.TEXT))
                    .about("Prints it in a format, such as `'%d.%m.%Y'`.")
                    .gives(Type.TEXT, DateFunctions::print),
            property(Receiver.TIMESTAMP, "dt.date")
                    .about("The date, as in `2026-10-28`.")
                    .gives(
                            Type.DATE,
                            call -> call.map(
                                    value -> ((Timestamp) value).local().toLocalDate())),
            part("dt.year", "The year.", LocalDateTime::getYear),
            part("dt.quarter", "The quarter, from 1 to 4.", time -> (time.getMonthValue() + 2) / 3),
            part("dt.month", "The month, from 1 to 12.", LocalDateTime::getMonthValue),
            part("dt.day", "The day of the month.", LocalDateTime::getDayOfMonth),
            part(
                    "dt.dayofweek",
                    "From 0 for Monday to 6 for Sunday.",
                    time -> time.getDayOfWeek().getValue() - 1),
            name("dt.day_name", "The day of the week, such as `Monday`.", "%A"),
            name("dt.month_name", "The month, such as `January`.", "%B"),
            part("dt.dayofyear", "The day of the year, from 1.", LocalDateTime::getDayOfYear),
            part(
                    "dt.days_in_month",
                    "How many days its month has.",
                    time -> time.toLocalDate().lengthOfMonth()),
            part("dt.hour", "The hour, from 0 to 23.", LocalDateTime::getHour),
            part("dt.minute", "The minute.", LocalDateTime::getMinute),
            part("dt.second", "The second.", LocalDateTime::getSecond));

    private DateFunctions() {}

    private static TypedKernel toTimestamp(FunctionCall call) {
        Function<Object, Timestamp> reader = reader(call);
        boolean utc = call.truth("utc");
        boolean coerce = call.coerces();
        return TypedKernel.zoned(utc ? ZoneOffset.UTC : call.receiver().zone(), call.map(value -> {
            try {
                Timestamp read = Timestamp.isMissing(value) ? null : reader.apply(value);
                return read != null && utc ? new Timestamp(read.utc(), ZoneOffset.UTC, ZoneOffset.UTC, false) : read;
            } catch (EvaluationFailure failure) {
                return coerce ? null : failure;
            }
        }));
    }

    private static Function<Object, Timestamp> reader(FunctionCall call) {
        Type from = call.receiver().type();
        if (from.isSpan()) {
            throw call.mistake("arg", "Can't make a timestamp of " + from.phrase() + ". Add it to one.");
        }
        if (call.value("unit") != null) {
            if (call.value("format") != null) {
                throw call.mistake("unit", "Give either a format or a unit.");
            }
            ChronoUnit unit = switch (call.choice("unit", List.of("D", "s", "ms", "us", "ns"))) {
                case "D" -> ChronoUnit.DAYS;
                case "s" -> ChronoUnit.SECONDS;
                case "ms" -> ChronoUnit.MILLIS;
                case "us" -> ChronoUnit.MICROS;
                default -> ChronoUnit.NANOS;
            };
            return value -> Timestamp.sinceEpoch(value, unit);
        }
        if (call.value("format") instanceof String format && !ISO_FORMATS.contains(format) && !from.isTime()) {
            TimestampParser parser = call.prepare("format", () -> new TimestampParser(format, call.truth("exact")));
            return value -> parser.parse(PythonValues.text(value));
        }
        if (from.isNumber()) {
            throw call.mistake("arg", "A number needs a unit, as in unit='s', or a format, as in format='%Y%m%d'.");
        }
        return Timestamp::of;
    }

    private static FunctionDefinition part(String name, String description, ToIntFunction<LocalDateTime> part) {
        return property(Receiver.TIMESTAMP, name)
                .about(description)
                .gives(Type.NUMBER, call -> call.map(value -> (long) part.applyAsInt(((Timestamp) value).local())));
    }

    private static FunctionDefinition name(String name, String description, String format) {
        TimestampPrinter printer = new TimestampPrinter(format);
        return method(Receiver.TIMESTAMP, name)
                .about(description)
                .gives(Type.TEXT, call -> call.map(value -> printer.print((Timestamp) value)));
    }

    private static Kernel print(FunctionCall call) {
        TimestampPrinter printer = call.prepare("date_format", () -> new TimestampPrinter(call.text("date_format")));
        return call.map(value -> printer.print((Timestamp) value)).bounded();
    }
}
