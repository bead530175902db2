package dev.varve.importworker.capture.postgres.types;

import static io.debezium.connector.postgresql.PostgresValueConverter.NEGATIVE_INFINITY_LOCAL_DATE;
import static io.debezium.connector.postgresql.PostgresValueConverter.NEGATIVE_INFINITY_LOCAL_DATE_TIME;
import static io.debezium.connector.postgresql.PostgresValueConverter.NEGATIVE_INFINITY_OFFSET_DATE_TIME;
import static io.debezium.connector.postgresql.PostgresValueConverter.POSITIVE_INFINITY_LOCAL_DATE;
import static io.debezium.connector.postgresql.PostgresValueConverter.POSITIVE_INFINITY_LOCAL_DATE_TIME;
import static io.debezium.connector.postgresql.PostgresValueConverter.POSITIVE_INFINITY_OFFSET_DATE_TIME;

import dev.varve.events.cell.UncountableDates;
import dev.varve.importworker.capture.engine.ColumnConversion;
import dev.varve.importworker.capture.engine.EpochUnit;
import io.debezium.connector.postgresql.connection.DateTimeFormat;
import io.debezium.spi.converter.RelationalColumn;
import io.debezium.time.Date;
import io.debezium.time.Interval;
import io.debezium.time.MicroTime;
import io.debezium.time.Time;
import io.debezium.time.ZonedTime;
import io.debezium.time.ZonedTimestamp;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.postgresql.util.PGInterval;

/**
 * Converts PostgreSQL's dates and times to Debezium's forms. A value is still text if the snapshot's driver couldn't
 * parse it.
 */
final class PostgresTimes {
    /** PostgreSQL's timestamps go on for 30 years after a 64-bit count of microseconds has run out. */
    private static final int LAST_COUNTABLE_YEAR = 294_246;

    private static final int DEFAULT_FRACTION_DIGITS = 6;

    private static final Pattern INTERVAL = Pattern.compile("((?<years>\\S+) years? ?)?((?<months>\\S+) mons? ?)?"
            + "((?<days>\\S+) days? ?)?((?<sign>[+-])?(?<hours>\\d+):(?<minutes>\\d+):(?<seconds>\\S+))?");

    private PostgresTimes() {}

    static ColumnConversion date() {
        return new ColumnConversion(Date.builder(), PostgresTimes::days);
    }

    static ColumnConversion timestamp(RelationalColumn column) {
        EpochUnit unit = EpochUnit.forFractionDigits(fractionDigits(column));
        return new ColumnConversion(unit.schema(), value -> count(value, unit));
    }

    static ColumnConversion zonedTimestamp(RelationalColumn column) {
        return new ColumnConversion(ZonedTimestamp.builder(), value -> instant(value, fractionDigits(column)));
    }

    static ColumnConversion time(RelationalColumn column) {
        return EpochUnit.forFractionDigits(fractionDigits(column)) == EpochUnit.MILLIS
                ? new ColumnConversion(Time.builder(), value ->
                        (int) sinceMidnight((String) value).toMillis())
                : new ColumnConversion(
                        MicroTime.builder(),
                        value -> sinceMidnight((String) value).toNanos() / 1000);
    }

    static ColumnConversion zonedTime() {
        return new ColumnConversion(ZonedTime.builder(), value -> utcTime((String) value));
    }

    static ColumnConversion interval() {
        return new ColumnConversion(
                Interval.builder(),
                value -> value instanceof PGInterval parsed ? isoInterval(parsed) : isoInterval((String) value));
    }

    /** An interval arrives parsed only if its domain was created after the engine started. */
    private static String isoInterval(PGInterval interval) {
        return Interval.toIsoString(
                interval.getYears(),
                interval.getMonths(),
                interval.getDays(),
                interval.getHours(),
                interval.getMinutes(),
                BigDecimal.valueOf(interval.getSeconds()));
    }

    /** {@code -1 years +2 days -00:00:01.5} is {@code P-1Y0M2DT0H0M-1.5S}. The infinities stay as they are. */
    private static String isoInterval(String printed) {
        Matcher parts = INTERVAL.matcher(printed);
        if (!parts.matches()) {
            return printed;
        }
        Function<String, BigDecimal> part = name -> new BigDecimal(Objects.requireNonNullElse(parts.group(name), "0"));
        BigDecimal sign = "-".equals(parts.group("sign")) ? BigDecimal.ONE.negate() : BigDecimal.ONE;
        return "P%sY%sM%sDT%sH%sM%sS"
                .formatted(
                        part.apply("years"),
                        part.apply("months"),
                        part.apply("days"),
                        part.apply("hours").multiply(sign),
                        part.apply("minutes").multiply(sign),
                        part.apply("seconds")
                                .multiply(sign)
                                .stripTrailingZeros()
                                .toPlainString());
    }

    /** A domain doesn't tell its base type's precision. */
    private static int fractionDigits(RelationalColumn column) {
        return column.typeName().startsWith("time")
                ? column.scale().orElse(DEFAULT_FRACTION_DIGITS)
                : DEFAULT_FRACTION_DIGITS;
    }

    private static int days(Object value) {
        LocalDate date = value instanceof String text ? DateTimeFormat.get().date(text) : (LocalDate) value;
        if (date.equals(POSITIVE_INFINITY_LOCAL_DATE) || date.equals(NEGATIVE_INFINITY_LOCAL_DATE)) {
            return date.equals(POSITIVE_INFINITY_LOCAL_DATE)
                    ? UncountableDates.INFINITE_DAY
                    : UncountableDates.MINUS_INFINITE_DAY;
        }
        return (int) date.toEpochDay();
    }

    private static long count(Object value, EpochUnit unit) {
        Object parsed = value instanceof String text ? DateTimeFormat.get().timestampToInstant(text) : value;
        LocalDateTime time = parsed instanceof Instant logged
                ? LocalDateTime.ofInstant(logged, ZoneOffset.UTC)
                : (LocalDateTime) parsed;
        if (time.equals(POSITIVE_INFINITY_LOCAL_DATE_TIME) || time.equals(NEGATIVE_INFINITY_LOCAL_DATE_TIME)) {
            return time.getYear() > 0 ? UncountableDates.INFINITE : UncountableDates.MINUS_INFINITE;
        }
        return time.getYear() > LAST_COUNTABLE_YEAR
                ? UncountableDates.timestamp(
                        time.getYear(), time.getMonthValue(), time.getDayOfMonth(), time.toLocalTime())
                : unit.count(time);
    }

    private static String instant(Object value, int fractionDigits) {
        OffsetDateTime time = value instanceof String text
                ? DateTimeFormat.get().timestampWithTimeZoneToOffsetDateTime(text)
                : (OffsetDateTime) value;
        if (time.equals(POSITIVE_INFINITY_OFFSET_DATE_TIME) || time.equals(NEGATIVE_INFINITY_OFFSET_DATE_TIME)) {
            return time.getYear() > 0 ? "infinity" : "-infinity";
        }
        return ZonedTimestamp.toIsoString(time.atZoneSameInstant(ZoneOffset.UTC), null, fractionDigits);
    }

    private static Duration sinceMidnight(String time) {
        return time.startsWith("24")
                ? Duration.ofDays(1)
                : Duration.ofNanos(LocalTime.parse(time).toNanoOfDay());
    }

    private static String utcTime(String time) {
        int sign = StringUtils.indexOfAny(time, '+', '-');
        ZoneOffset offset = ZoneOffset.of(time.substring(sign));
        LocalTime utc =
                LocalTime.MIDNIGHT.plus(sinceMidnight(time.substring(0, sign))).minusSeconds(offset.getTotalSeconds());
        return time.startsWith("24") && offset.equals(ZoneOffset.UTC)
                ? "24:00:00Z"
                : ZonedTime.toIsoString(utc.atOffset(ZoneOffset.UTC), null);
    }
}
