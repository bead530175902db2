package dev.varve.expression.kernel;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A date and time, with the offset from UTC if its text had one.
 *
 * @param zone the zone that a function has given it; null if it has at most the offset of its text
 * @param knownUtc whether it is in UTC although, as in pandas, it shows no offset: it was made from a count since 1970,
 *     or was converted from a time with an offset
 */
public record Timestamp(
        LocalDateTime local,
        @Nullable ZoneOffset offset,
        @Nullable ZoneId zone,
        boolean knownUtc) {
    public Timestamp(LocalDateTime local, @Nullable ZoneOffset offset) {
        this(local, offset, null, false);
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
                    inRange(LocalDateTime.ofEpochSecond(whole.longValueExact(), nanos, ZoneOffset.UTC)),
                    null,
                    null,
                    true);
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
        return new Timestamp(utc().truncatedTo(unit), null, null, knownUtc || offset != null);
    }

    /** The same moment in that zone. */
    public Timestamp in(ZoneId other) {
        ZoneOffset there = other.getRules().getOffset(utc().toInstant(ZoneOffset.UTC));
        return new Timestamp(checked(utc().plusSeconds(there.getTotalSeconds())), there, other, false);
    }

    /** The timestamp in that zone: a time without an offset is taken as the zone's local time, and any other is converted. */
    public Timestamp placedIn(ZoneId other) {
        return offset == null ? ClockChanges.strictly(local, other) : in(other);
    }

    /** The local time alone. It is known to be in UTC only if a function has put it there: a text's Z may be false. */
    public Timestamp withoutZone() {
        return new Timestamp(
                local,
                null,
                null,
                knownUtc || (zone != null && zone.normalized().equals(ZoneOffset.UTC)));
    }

    /** Another local time in the same zone. */
    public @Nullable Timestamp withLocal(LocalDateTime other, ClockChanges changes) {
        return zone == null
                ? new Timestamp(checked(other), offset, null, knownUtc)
                : changes.localize(checked(other), zone);
    }

    /** As {@link #withLocal(LocalDateTime, ClockChanges)}, but a time that a clock change repeats or skips fails the row. */
    public Timestamp withLocal(LocalDateTime other) {
        return Objects.requireNonNull(withLocal(other, ClockChanges.RAISE));
    }

    /** The moment that much later. In a zone, its offset may be another. */
    public Timestamp plus(Duration duration) {
        Timestamp later = new Timestamp(checked(local.plus(duration)), offset, zone, knownUtc);
        return zone == null ? later : later.in(zone);
    }

    /** The time that has elapsed from the other to this one. */
    public Duration since(Timestamp other) {
        if ((offset == null) != (other.offset == null)) {
            throw new EvaluationFailure(
                    "Only one of " + PythonValues.quoted(this) + " and " + PythonValues.quoted(other)
                            + " has a zone. Say which the other is in, as in .dt.tz_localize('UTC').");
        }
        return between(other.utc(), utc());
    }

    /** {@link Duration#between} throws and catches an exception for each span of over 292 years. */
    public static Duration between(LocalDateTime from, LocalDateTime to) {
        return Duration.ofSeconds(
                to.toEpochSecond(ZoneOffset.UTC) - from.toEpochSecond(ZoneOffset.UTC),
                to.get(ChronoField.NANO_OF_SECOND) - from.get(ChronoField.NANO_OF_SECOND));
    }

    private LocalDateTime checked(LocalDateTime result) {
        try {
            return inRange(result);
        } catch (DateTimeException e) {
            throw new EvaluationFailure(
                    "From " + PythonValues.quoted(this) + " this leads outside the years 1 to 9999.");
        }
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
        return timeOfDay(out, local.toLocalTime()).append(printOffset()).toString();
    }

    static StringBuilder timeOfDay(StringBuilder out, LocalTime time) {
        digits(out, time.getHour(), 2).append(':');
        digits(out, time.getMinute(), 2).append(':');
        digits(out, time.getSecond(), 2);
        int nanos = time.getNano();
        if (nanos % 1000 != 0) {
            digits(out.append('.'), nanos, 9);
        } else if (nanos != 0) {
            digits(out.append('.'), nanos / 1000, 6);
        }
        return out;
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
