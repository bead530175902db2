package dev.varve.expression.function;

import static dev.varve.expression.function.Member.method;
import static dev.varve.expression.function.Member.property;
import static dev.varve.expression.function.Parameter.required;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Timestamp;
import dev.varve.expression.kernel.TimestampPrinter;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.ToIntFunction;

/** The functions that read, print and take apart timestamps. */
final class DateFunctions {
    static final List<Member> MEMBERS = List.of(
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
            part("dt.hour", "The hour, from 0 to 23.", LocalDateTime::getHour),
            part("dt.minute", "The minute.", LocalDateTime::getMinute),
            part("dt.second", "The second.", LocalDateTime::getSecond));

    private DateFunctions() {}

    private static Member part(String name, String description, ToIntFunction<LocalDateTime> part) {
        return property(Receiver.TIMESTAMP, name)
                .about(description)
                .gives(Type.NUMBER, call -> call.map(value -> (long) part.applyAsInt(((Timestamp) value).local())));
    }

    private static Kernel print(Call call) {
        TimestampPrinter printer = call.prepare("date_format", () -> new TimestampPrinter(call.text("date_format")));
        return call.map(value -> printer.print((Timestamp) value)).bounded();
    }
}
