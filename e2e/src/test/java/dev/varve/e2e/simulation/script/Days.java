package dev.varve.e2e.simulation.script;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Simulated time counts whole days, so that many things happen at one instant. */
public final class Days {
    private static final LocalDate FIRST = LocalDate.of(2020, 1, 1);

    /** The day on which an import is removed. A server does that at the real time, which is after every other day. */
    public static final int PRESENT = 2000;

    /** Where a key's first version starts, and where its last ends. */
    public static final LocalDateTime BEGINNING = LocalDateTime.of(1900, 1, 1, 0, 0);

    public static final LocalDateTime END = LocalDateTime.of(9999, 12, 31, 0, 0);

    /** The days of {@link #BEGINNING} and {@link #END}. */
    public static final int EARLIEST = of(BEGINNING);

    public static final int LATEST = of(END);

    private Days() {}

    /** The time itself if it precedes {@code end}, and otherwise the last microsecond that does. */
    public static LocalDateTime keptBefore(LocalDateTime time, LocalDateTime end) {
        return time.isBefore(end) ? time : end.minus(1, ChronoUnit.MICROS);
    }

    /** Replaces a time within an hour of the real clock by {@link #PRESENT}, and returns any other as it is. */
    public static LocalDateTime simulated(LocalDateTime time) {
        return Duration.between(time, LocalDateTime.now(ZoneOffset.UTC)).abs().toHours() == 0 ? start(PRESENT) : time;
    }

    /** The day in which that time lies. */
    public static int of(LocalDateTime time) {
        return (int) ChronoUnit.DAYS.between(FIRST, time.toLocalDate());
    }

    public static LocalDate date(int day) {
        return FIRST.plusDays(day);
    }

    public static Instant instant(int day) {
        return start(day).toInstant(ZoneOffset.UTC);
    }

    public static LocalDateTime start(int day) {
        return date(day).atStartOfDay();
    }
}
