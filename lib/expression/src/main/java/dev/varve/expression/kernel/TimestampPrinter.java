package dev.varve.expression.kernel;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Prints timestamps in a {@code strftime} format, which is compiled once. Names are English, as in the C locale. */
public final class TimestampPrinter {
    static final List<String> MONTHS = List.of(
            "January",
            "February",
            "March",
            "April",
            "May",
            "June",
            "July",
            "August",
            "September",
            "October",
            "November",
            "December");
    static final List<String> DAYS =
            List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday");

    private static final Map<Character, String> SHORTHANDS = Map.of(
            'c', "%a %b %e %H:%M:%S %Y",
            'D', "%m/%d/%y",
            'x', "%m/%d/%y",
            'F', "%Y-%m-%d",
            'T', "%H:%M:%S",
            'X', "%H:%M:%S",
            'R', "%H:%M",
            'r', "%I:%M:%S %p",
            'n', "\n",
            't', "\t");

    private static final DateTimeFormatter ZONE_NAME = DateTimeFormatter.ofPattern("zzz", Locale.US);

    private final List<Part> parts = new ArrayList<>();

    /** Throws a {@link EvaluationFailure} for a directive that it doesn't know. */
    public TimestampPrinter(String format) {
        add(format);
    }

    public String print(Timestamp timestamp) {
        StringBuilder out = new StringBuilder(32);
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).append(out, timestamp);
        }
        return out.toString();
    }

    private void add(String format) {
        int at = 0;
        while (at < format.length()) {
            char next = format.charAt(at++);
            if (next != '%' || at == format.length()) {
                parts.add((out, timestamp) -> out.append(next));
                continue;
            }
            boolean padded = format.charAt(at) != '-' || at + 1 == format.length();
            at += padded ? 1 : 2;
            char letter = format.charAt(at - 1);
            String longhand = SHORTHANDS.get(letter);
            if (longhand != null) {
                add(longhand);
            } else {
                parts.add(directive(letter, padded));
            }
        }
    }

    private static Part directive(char letter, boolean padded) {
        int two = padded ? 2 : 1;
        return switch (letter) {
            case 'Y' -> number(1, LocalDateTime::getYear);
            case 'y' -> number(two, time -> time.getYear() % 100);
            case 'C' -> number(two, time -> time.getYear() / 100);
            case 'm' -> number(two, LocalDateTime::getMonthValue);
            case 'd' -> number(two, LocalDateTime::getDayOfMonth);
            case 'j' -> number(padded ? 3 : 1, LocalDateTime::getDayOfYear);
            case 'H' -> number(two, LocalDateTime::getHour);
            case 'I' -> number(two, TimestampPrinter::clockHour);
            case 'M' -> number(two, LocalDateTime::getMinute);
            case 'S' -> number(two, LocalDateTime::getSecond);
            case 'f' -> number(6, time -> time.get(ChronoField.MICRO_OF_SECOND));
            case 'e' -> spaced(padded, LocalDateTime::getDayOfMonth);
            case 'k' -> spaced(padded, LocalDateTime::getHour);
            case 'l' -> spaced(padded, TimestampPrinter::clockHour);
            case 'u' -> number(1, TimestampPrinter::weekday);
            case 'w' -> number(1, time -> weekday(time) % 7);
            case 'U' -> number(two, time -> (time.getDayOfYear() + 6 - weekday(time) % 7) / 7);
            case 'W' -> number(two, time -> (time.getDayOfYear() + 7 - weekday(time)) / 7);
            case 'V' -> number(two, time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
            case 'G' -> number(1, time -> time.get(IsoFields.WEEK_BASED_YEAR));
            case 'g' -> number(two, time -> time.get(IsoFields.WEEK_BASED_YEAR) % 100);
            case 'B' -> (out, t) -> out.append(MONTHS.get(t.local().getMonthValue() - 1));
            case 'b', 'h' -> (out, t) -> out.append(MONTHS.get(t.local().getMonthValue() - 1), 0, 3);
            case 'A' -> (out, t) -> out.append(DAYS.get(weekday(t.local()) - 1));
            case 'a' -> (out, t) -> out.append(DAYS.get(weekday(t.local()) - 1), 0, 3);
            case 'p' -> (out, t) -> out.append(t.local().getHour() < 12 ? "AM" : "PM");
            case 'P' -> (out, t) -> out.append(t.local().getHour() < 12 ? "am" : "pm");
            case 's' -> (out, t) -> out.append(t.utc().toEpochSecond(ZoneOffset.UTC));
            case 'z' -> (out, t) -> out.append(t.printOffset().replace(":", ""));
            case 'Z' -> (out, t) -> out.append(zoneName(t));
            case '%' -> (out, t) -> out.append('%');
            default -> throw unknown(letter);
        };
    }

    private static String zoneName(Timestamp time) {
        ZoneId zone = time.zone();
        if (zone == null || zone instanceof ZoneOffset) {
            return time.offset() == null ? "" : "UTC" + time.printOffset().replace("+00:00", "");
        }
        return ZONE_NAME.format(time.utc().toInstant(ZoneOffset.UTC).atZone(zone));
    }

    static EvaluationFailure unknown(char letter) {
        return new EvaluationFailure("The format can't hold " + PythonValues.quoted("%" + letter)
                + ". The usual directives are %Y %m %d %H %M %S, and %% is a percent sign.");
    }

    private static Part number(int width, ToIntFunction<LocalDateTime> field) {
        return (out, timestamp) -> Timestamp.digits(out, field.applyAsInt(timestamp.local()), width);
    }

    private static Part spaced(boolean padded, ToIntFunction<LocalDateTime> field) {
        return (out, timestamp) -> {
            int number = field.applyAsInt(timestamp.local());
            out.append(padded && number < 10 ? " " : "").append(number);
        };
    }

    private static int clockHour(LocalDateTime time) {
        return (time.getHour() + 11) % 12 + 1;
    }

    private static int weekday(LocalDateTime time) {
        return time.getDayOfWeek().getValue();
    }

    private interface Part {
        void append(StringBuilder out, Timestamp timestamp);
    }
}
