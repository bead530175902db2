package dev.varve.events.cell;

import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The special numbers in events for dates that can't be counted from 1970: infinite ones, and ones that don't exist.
 *
 * <p>MySQL can hold a February 30. Varve's capture sends such a date as its digits, subtracted from a base that no
 * real date comes near: 2026-02-30 is {@code DATE_BASE - 20260230}. A text property then holds it as written, and a
 * date property rejects that one row.
 */
public final class UncountableDates {
    /** The PostgreSQL driver's numbers for infinite timestamps, which Debezium passes on. In milliseconds they may be divided by 1,000. */
    public static final long INFINITE = 9223372036825200000L;

    public static final long MINUS_INFINITE = -9223372036832400000L;

    /** Debezium's numbers for infinite dates in a change. */
    public static final int INFINITE_DAY = -2147472692;

    public static final int MINUS_INFINITE_DAY = -2147472691;

    private static final int DATE_BASE = -1_000_000_000;
    private static final int DATE_DIGITS = 100_000_000;
    private static final long TIMESTAMP_BASE = -8_000_000_000_000_000_000L;
    private static final long TIMESTAMP_DIGITS = 1_000_000_000_000_000L;
    private static final int SECONDS_A_DAY = 86_400;

    private UncountableDates() {}

    public static int date(int year, int month, int day) {
        return DATE_BASE - (int) digits(year, month, day);
    }

    /** Keeps whole seconds. */
    public static long timestamp(int year, int month, int day, LocalTime time) {
        return TIMESTAMP_BASE - (digits(year, month, day) * SECONDS_A_DAY + time.toSecondOfDay());
    }

    /** Null for an ordinary count of days. */
    static @Nullable String dateText(int days) {
        return days < DATE_BASE && days > DATE_BASE - DATE_DIGITS ? text(DATE_BASE - days) : null;
    }

    /** Null for an ordinary count of milliseconds or microseconds. */
    static @Nullable String timestampText(long count) {
        if (count >= TIMESTAMP_BASE || count <= TIMESTAMP_BASE - TIMESTAMP_DIGITS) {
            return null;
        }
        long packed = TIMESTAMP_BASE - count;
        return text(packed / SECONDS_A_DAY)
                + 'T'
                + DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofSecondOfDay(packed % SECONDS_A_DAY));
    }

    private static long digits(int year, int month, int day) {
        return year * 10_000L + month * 100L + day;
    }

    private static String text(long digits) {
        return String.format(Locale.ROOT, "%04d-%02d-%02d", digits / 10_000, digits / 100 % 100, digits % 100);
    }
}
