package dev.varve.importworker.capture.mysql.types;

import dev.varve.events.cell.UncountableDates;
import dev.varve.importworker.capture.engine.ColumnConversion;
import dev.varve.importworker.capture.engine.EpochUnit;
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
 * Converts the dates and times of MySQL and MariaDB. A date with a zero for its year, month or day becomes null. One
 * that no calendar has, such as February 30, is passed on as an {@linkplain UncountableDates uncountable date}.
 */
final class MySqlTimes {
    /** How the log's reader gives the year 0000. */
    private static final Year ZERO_YEAR = Year.of(1900);

    private MySqlTimes() {}

    static ColumnConversion date() {
        return new ColumnConversion(Date.builder(), MySqlTimes::days);
    }

    static ColumnConversion datetime(RelationalColumn column) {
        EpochUnit unit = EpochUnit.forFractionDigits(column.length().orElse(0));
        return new ColumnConversion(unit.schema(), value -> count(value, unit));
    }

    static ColumnConversion timestamp(RelationalColumn column) {
        return new ColumnConversion(ZonedTimestamp.builder(), value -> instant(value, column));
    }

    static ColumnConversion time() {
        return new ColumnConversion(MicroTime.builder(), value -> micros(((Duration) value).toNanos()));
    }

    static ColumnConversion year() {
        return new ColumnConversion(io.debezium.time.Year.builder(), MySqlTimes::yearNumber);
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
