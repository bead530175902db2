package dev.varve.events.cell;

import static dev.varve.events.cell.UncountableDates.INFINITE;
import static dev.varve.events.cell.UncountableDates.MINUS_INFINITE;

import com.google.common.primitives.Ints;
import dev.varve.model.Mapping;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns counts since 1970, or since midnight, into ISO 8601. */
final class EpochCounts {
    private static final String INFINITY = "infinity";
    private static final String MINUS_INFINITY = "-infinity";

    /**
     * Debezium's numbers for infinite dates. Version 3.5 has one for changes, and for snapshots another that its time
     * zone shifts by a day. Version 3.7 has 2146033979 for both. No real date has any of them.
     */
    private static final Set<Integer> INFINITE_DAYS =
            Set.of(UncountableDates.INFINITE_DAY, -622191235, -622191234, -622191233, 2146033979);

    private static final Set<Integer> MINUS_INFINITE_DAYS =
            Set.of(UncountableDates.MINUS_INFINITE_DAY, -625821273, -625821272, -625821271);

    private EpochCounts() {}

    /** An ISO text as the type's canonical text. */
    static String canonical(String iso, ValueType type, ZoneId zone) {
        return type.canonical(Times.ofEvent(iso), zone);
    }

    static String date(int days) {
        if (INFINITE_DAYS.contains(days)) {
            return INFINITY;
        }
        if (MINUS_INFINITE_DAYS.contains(days)) {
            return MINUS_INFINITY;
        }
        return Objects.requireNonNullElseGet(
                UncountableDates.dateText(days),
                () -> LocalDate.ofEpochDay(days).toString());
    }

    /** The date so many days after 1970; null if that is out of range, as it is for a count of seconds or milliseconds. */
    static @Nullable String dateIfAny(String count) {
        Integer days = Ints.tryParse(count);
        return days == null || !inRange(date(days)) ? null : date(days);
    }

    static String timestamp(long count, Mapping.Unit unit) {
        boolean millis = unit == Mapping.Unit.MS;
        if (count == INFINITE || count == Long.MAX_VALUE || (millis && count == INFINITE / 1000)) {
            return INFINITY;
        }
        if (count == MINUS_INFINITE || count == Long.MIN_VALUE || (millis && count == MINUS_INFINITE / 1000)) {
            return MINUS_INFINITY;
        }
        String uncountable = unit == Mapping.Unit.NS ? null : UncountableDates.timestampText(count);
        if (uncountable != null) {
            return uncountable;
        }
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(unit.toTime(count));
    }

    /** For a unit that a mapping gives, where a year out of range means that the unit is wrong. */
    static String timestamp(BigDecimal count, Mapping.Unit unit) {
        if (Math.abs((long) count.scale()) > ValueType.MOST_DIGITS) {
            throw outOfRange(count.toString());
        }
        String iso;
        try {
            iso = count.scale() <= 0
                    ? timestamp(count.longValueExact(), unit)
                    : timestamp(unit.toMicros(count), Mapping.Unit.US);
        } catch (ArithmeticException | DateTimeException e) {
            throw outOfRange(count.toString());
        }
        if (!inRange(iso)) {
            throw outOfRange(count.toString());
        }
        return iso;
    }

    /** PostgreSQL has 24:00:00, and MySQL's times run from -838:59:59 to 838:59:59. */
    static String time(long count, ChronoUnit unit) {
        Duration time = Duration.of(count, unit).abs();
        LocalTime withinHour = LocalTime.of(0, time.toMinutesPart(), time.toSecondsPart(), time.toNanosPart());
        return String.format(Locale.ROOT, "%s%02d", count < 0 ? "-" : "", time.toHours())
                + DateTimeFormatter.ISO_LOCAL_TIME.format(withinHour).substring(2);
    }

    /** In ISO 8601, a year below 0 or above 9999 starts with a sign. */
    private static boolean inRange(String iso) {
        return Character.isDigit(iso.charAt(0)) || iso.endsWith(INFINITY);
    }

    private static BadValue outOfRange(String count) {
        return new BadValue(count, "is outside the years 1 to 9999; check the mapping's `unit`");
    }
}
