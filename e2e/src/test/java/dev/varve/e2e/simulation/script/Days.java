package dev.varve.e2e.simulation.script;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Simulated time counts whole days, so that many things happen at one instant. */
public final class Days {
    private static final LocalDate FIRST = LocalDate.of(2020, 1, 1);

    /** The day on which an import is removed. A server does that at the real time, which is after every other day. */
    public static final int PRESENT = 2000;

    private Days() {}

    /** Replaces a time within an hour of the real clock by {@link #PRESENT}, and returns any other as it is. */
    public static LocalDateTime simulated(LocalDateTime time) {
        return Duration.between(time, LocalDateTime.now(ZoneOffset.UTC)).abs().toHours() == 0 ? start(PRESENT) : time;
    }

    public static LocalDate date(int day) {
        return FIRST.plusDays(day);
    }

    public static LocalDateTime start(int day) {
        return date(day).atStartOfDay();
    }
}
