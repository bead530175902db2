package dev.varve.importworker.capture.convert;

import dev.varve.events.cell.UncountableDates;
import io.debezium.connector.binlog.event.BinlogDateTimeValue;
import io.debezium.connector.binlog.event.BinlogDateValue;
import io.debezium.spi.converter.RelationalColumn;
import io.debezium.time.Date;
import io.debezium.time.MicroTime;
import io.debezium.time.ZonedTimestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/**
 * The dates and times of MySQL and MariaDB. A date with a zero for its year, month or day is null. One that no calendar
 * has, such as February 30, is passed on as an {@linkplain UncountableDates uncountable date}.
 */
final class BinlogTimes {
    /** How the log's reader gives the year 0000. */
    private static final Year ZERO_YEAR = Year.of(1900);

    private BinlogTimes() {}

    static Conversion date() {
        return new Conversion(Date.builder(), BinlogTimes::days);
    }

    static Conversion datetime(RelationalColumn column) {
        EpochUnit unit = EpochUnit.forFractionDigits(column.length().orElse(0));
        return new Conversion(unit.schema(), value -> count(value, unit));
    }

    static Conversion timestamp(RelationalColumn column) {
        return new Conversion(ZonedTimestamp.builder(), value -> instant(value, column));
    }

    static Conversion time() {
        return new Conversion(MicroTime.builder(), value -> micros(((Duration) value).toNanos()));
    }

    static Conversion year() {
        return new Conversion(io.debezium.time.Year.builder(), BinlogTimes::yearNumber);
    }

    private static @Nullable Integer days(Object value) {
        if (value instanceof LocalDate logged) {
            return (int) logged.toEpochDay();
        }
        BinlogDateValue date = (BinlogDateValue) value;
        if (hasZero(date)) {
            return null;
        }
        return exists(date)
                ? (int) day(date).toEpochDay()
                : UncountableDates.date(date.getYear(), date.getMonth(), date.getDay());
    }

    private static @Nullable Long count(Object value, EpochUnit unit) {
        if (value instanceof LocalDateTime logged) {
            return unit.count(rounded(logged));
        }
        BinlogDateTimeValue time = (BinlogDateTimeValue) value;
        if (hasZero(time)) {
            return null;
        }
        return exists(time)
                ? unit.count(day(time).atTime(timeOfDay(time)))
                : UncountableDates.timestamp(time.getYear(), time.getMonth(), time.getDay(), timeOfDay(time));
    }

    /** Stored keys hold this text, so a NOT NULL column keeps Debezium's number of fractional digits. */
    private static @Nullable String instant(Object value, RelationalColumn column) {
        LocalDateTime utc;
        if (value instanceof BinlogDateTimeValue read) {
            if (hasZero(read)) {
                return null;
            }
            utc = day(read).atTime(timeOfDay(read));
        } else {
            utc = rounded(((ZonedDateTime) value).toLocalDateTime());
        }
        return column.isOptional()
                ? utc.toInstant(ZoneOffset.UTC).toString()
                : ZonedTimestamp.toIsoString(
                        utc.atZone(ZoneOffset.UTC), null, column.length().orElse(-1));
    }

    private static @Nullable Integer yearNumber(Object value) {
        if (value instanceof Year logged) {
            return logged.equals(ZERO_YEAR) ? null : logged.getValue();
        }
        int read = ((Number) value).intValue();
        return read == 0 ? null : read;
    }

    private static boolean hasZero(BinlogDateValue date) {
        return date.getYear() == 0 || date.getMonth() == 0 || date.getDay() == 0;
    }

    private static boolean exists(BinlogDateValue date) {
        return YearMonth.of(date.getYear(), date.getMonth()).isValidDay(date.getDay());
    }

    private static LocalDate day(BinlogDateValue date) {
        return LocalDate.of(date.getYear(), date.getMonth(), date.getDay());
    }

    private static LocalTime timeOfDay(BinlogDateTimeValue time) {
        return LocalTime.of(time.getHour(), time.getMinute(), time.getSecond(), time.getNanos());
    }

    private static LocalDateTime rounded(LocalDateTime time) {
        return time.with(ChronoField.MICRO_OF_SECOND, micros(time.getLong(ChronoField.NANO_OF_SECOND)));
    }

    /** The log's reader works out nanoseconds in floating point, and can be one short. */
    private static long micros(long nanos) {
        return Math.floorDiv(nanos + 500, 1000);
    }
}
