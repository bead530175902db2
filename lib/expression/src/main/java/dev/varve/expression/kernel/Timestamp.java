package dev.varve.expression.kernel;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A date and time, with the offset from UTC if its text had one.
 *
 * @param knownUtc whether it is in UTC although, as in pandas, it shows no offset: it was made from a count since 1970,
 *     or was converted from a time with an offset
 */
public record Timestamp(LocalDateTime local, @Nullable ZoneOffset offset, boolean knownUtc) {
    public Timestamp(LocalDateTime local, @Nullable ZoneOffset offset) {
        this(local, offset, false);
    }

    /** The value as a timestamp. Text must have an ISO form. */
    public static Timestamp of(Object value) {
        if (value instanceof Timestamp timestamp) {
            return timestamp;
        }
        if (value instanceof LocalDate date) {
            return new Timestamp(date.atStartOfDay(), null);
        }
        return IsoTimestamps.parse(PythonValues.text(value));
    }

    /** Whether pandas reads the value as a missing timestamp. */
    public static boolean isMissing(Object value) {
        return value instanceof String text
                && (text.isEmpty() || text.equalsIgnoreCase("NaT") || text.equalsIgnoreCase("NaN"));
    }

    /** The moment that lies a number of units after the start of 1970. */
    public static Timestamp sinceEpoch(Object value, ChronoUnit unit) {
        BigDecimal seconds = Numbers.toDecimal(Numbers.of(value))
                .multiply(BigDecimal.valueOf(unit.getDuration().toNanos(), 9));
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        int nanos = seconds.subtract(whole).movePointRight(9).intValue();
        try {
            return new Timestamp(
                    inRange(LocalDateTime.ofEpochSecond(whole.longValueExact(), nanos, ZoneOffset.UTC)), null, true);
        } catch (ArithmeticException | DateTimeException e) {
            throw new EvaluationFailure(
                    PythonValues.quoted(value) + " is outside the years 1 to 9999. Is the unit right?");
        }
    }

    static LocalDateTime inRange(LocalDateTime time) {
        if (time.getYear() < 1 || time.getYear() > 9999) {
            throw new DateTimeException("The year is out of range");
        }
        return time;
    }

    /** The time in UTC, which a timestamp without an offset is taken to be in. */
    public LocalDateTime utc() {
        return offset == null ? local : local.minusSeconds(offset.getTotalSeconds());
    }

    /** As pandas' {@code astype('datetime64[s]')} and its like: in UTC, without an offset, and cut to the unit. */
    public Timestamp withoutOffset(ChronoUnit unit) {
        return new Timestamp(utc().truncatedTo(unit), null, knownUtc || offset != null);
    }

    /** Adds the offset +00:00 if the timestamp is known to be in UTC. */
    public Timestamp withKnownOffset() {
        return knownUtc ? new Timestamp(local, ZoneOffset.UTC) : this;
    }

    /** As pandas' {@code astype('str')}, which leaves out a time of midnight and a fraction's last zeros. */
    public String printShort() {
        if (offset != null) {
            return print();
        }
        if (local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            return local.toLocalDate().toString();
        }
        String text = print();
        return text.contains(".") && text.endsWith("000") ? text.substring(0, text.length() - 3) : text;
    }

    String print() {
        StringBuilder out = new StringBuilder(32);
        digits(out, local.getYear(), 4).append('-');
        digits(out, local.getMonthValue(), 2).append('-');
        digits(out, local.getDayOfMonth(), 2).append(' ');
        digits(out, local.getHour(), 2).append(':');
        digits(out, local.getMinute(), 2).append(':');
        digits(out, local.getSecond(), 2);
        int nanos = local.getNano();
        if (nanos % 1000 != 0) {
            digits(out.append('.'), nanos, 9);
        } else if (nanos != 0) {
            digits(out.append('.'), nanos / 1000, 6);
        }
        return out.append(printOffset()).toString();
    }

    String printOffset() {
        return offset == null ? "" : offset.getTotalSeconds() == 0 ? "+00:00" : offset.getId();
    }

    /** Appends a number with leading zeros. */
    static StringBuilder digits(StringBuilder out, int number, int width) {
        int bound = 10;
        for (int i = 1; i < width; i++, bound *= 10) {
            if (number < bound) {
                out.append('0');
            }
        }
        return out.append(number);
    }
}
