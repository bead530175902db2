package dev.varve.model.value;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Converts points in time between text, {@code java.time} and microseconds since 1970. All results are in UTC. */
public final class Times {
    /** Where every key's first version starts. */
    public static final long BEGIN = micros(LocalDate.of(1900, 1, 1).atStartOfDay());

    /** Where every key's last version ends. */
    public static final long END = micros(LocalDate.of(9999, 12, 31).atStartOfDay());

    static final int DATE_LENGTH = 10;
    private static final int SECONDS_LENGTH = 19;
    private static final long MILLION = 1_000_000;
    private static final int FIRST_YEAR = 1;
    private static final int LAST_YEAR = 9999;
    private static final String UTC = "UTC";

    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("uuuu-MM-dd['T'][' ']")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[' ']['UTC'][XXXXX][XX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final DateTimeFormatter CANONICAL = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.MICRO_OF_SECOND, 0, 6, true)
            .toFormatter(Locale.ROOT);

    private Times() {}

    public static long micros(LocalDateTime time) {
        return time.toEpochSecond(ZoneOffset.UTC) * MILLION + time.get(ChronoField.MICRO_OF_SECOND);
    }

    public static long micros(Instant time) {
        return micros(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
    }

    /** Parses a date or a timestamp in ISO form. Without an offset, it is taken as UTC. */
    public static long micros(String text) {
        return micros(parse(text, ZoneOffset.UTC, "is not a time such as 2026-10-28 08:00:00"));
    }

    /**
     * An event's ISO date or timestamp in a form that a property takes. A property holds the years 1 to 9999, so the
     * infinities become the first and last day of those. Debezium may end a date with a Z.
     */
    public static String ofEvent(String iso) {
        return switch (iso) {
            case "infinity" -> "9999-12-31";
            case "-infinity" -> "0001-01-01";
            default -> iso.length() == DATE_LENGTH + 1 && iso.endsWith("Z") ? iso.substring(0, DATE_LENGTH) : iso;
        };
    }

    /** The days since 1970 of a date, which must be given as canonical text. */
    public static int epochDay(String date) {
        return (int) day(date).toEpochDay();
    }

    public static Instant instant(long micros) {
        return Instant.EPOCH.plusSeconds(micros / MILLION).plus(micros % MILLION, ChronoUnit.MICROS);
    }

    /** A timestamp's canonical text. */
    public static String text(long micros) {
        return text(LocalDateTime.ofInstant(instant(micros), ZoneOffset.UTC));
    }

    static String text(LocalDateTime time) {
        return CANONICAL.format(time);
    }

    /**
     * Returns the time unchanged, after checking that an observation can have it.
     *
     * @throws BadValue unless it lies strictly between {@link #BEGIN} and {@link #END}; a version would otherwise be
     *     empty
     */
    public static long observable(long micros) {
        if (micros <= BEGIN || micros >= END) {
            throw new BadValue(
                    instant(micros).toString(), "is not between 1900-01-01 and 9999-12-31, where history lies");
        }
        return micros;
    }

    /**
     * Parses the time as it is written and ignores any offset. This is for dates, which must not shift with the zone.
     */
    static LocalDateTime parseLocal(String text, String complaint) {
        return parse(text, null, complaint);
    }

    /**
     * Parses the time and converts it to UTC.
     *
     * @param zone the zone of a text without an offset; null to convert nothing and return the time as it is written
     * @param complaint the end of the {@link BadValue}'s message if the text is not a time
     */
    static LocalDateTime parse(String text, @Nullable ZoneId zone, String complaint) {
        LocalDateTime time;
        try {
            time = read(text.strip(), zone);
        } catch (DateTimeException e) {
            throw new BadValue(text, complaint);
        }
        if (time.getYear() < FIRST_YEAR || time.getYear() > LAST_YEAR) {
            throw new BadValue(text, "is outside the years 1 to 9999");
        }
        return time;
    }

    /** Parses a plain date, or a time to the second, by hand: the formatter costs more than all other work on a row. */
    private static LocalDateTime read(String text, @Nullable ZoneId zone) {
        if (hasShape(text, "0000-00-00 00:00:00")) {
            LocalDate date = day(text);
            LocalDateTime written = text.length() == DATE_LENGTH
                    ? date.atStartOfDay()
                    : date.atTime(twoDigits(text, 11), twoDigits(text, 14), twoDigits(text, 17));
            return zone == null ? written : toUtc(written, zone);
        }
        TemporalAccessor parsed = ISO.parse(text);
        LocalDateTime written = LocalDateTime.from(parsed);
        if (zone == null) {
            return written;
        }
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        if (offset != null) {
            return written.minusSeconds(offset.getTotalSeconds());
        }
        return text.regionMatches(true, text.length() - UTC.length(), UTC, 0, UTC.length())
                ? written
                : toUtc(written, zone);
    }

    /**
     * Converts a local time to UTC. A time that a clock change repeats or skips takes the offset from before the
     * change. Times in the years 1 and 9999 stay as they are, since sources use them for "always" and "never".
     */
    private static LocalDateTime toUtc(LocalDateTime local, ZoneId zone) {
        return zone.equals(ZoneOffset.UTC) || local.getYear() <= FIRST_YEAR || local.getYear() >= LAST_YEAR
                ? local
                : local.minusSeconds(zone.getRules().getOffset(local).getTotalSeconds());
    }

    private static boolean hasShape(String text, String shape) {
        if (text.length() != DATE_LENGTH && text.length() != SECONDS_LENGTH) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (shape.charAt(i) == '0' ? c < '0' || c > '9' : c != shape.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static LocalDate day(String text) {
        return LocalDate.of(100 * twoDigits(text, 0) + twoDigits(text, 2), twoDigits(text, 5), twoDigits(text, 8));
    }

    private static int twoDigits(String text, int at) {
        return 10 * (text.charAt(at) - '0') + (text.charAt(at + 1) - '0');
    }
}
