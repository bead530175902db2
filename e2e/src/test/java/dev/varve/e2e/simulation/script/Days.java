package dev.varve.e2e.simulation.script;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Simulated time counts whole days, so that many things happen at one instant. */
public final class Days {
    private static final LocalDate FIRST = LocalDate.of(2020, 1, 1);

    /** Stands for the real time, at which an import is removed. It is after all that a script says. */
    public static final int PRESENT = 2000;

    private Days() {}

    /** Puts {@link #PRESENT} in the place of a time of the real clock. */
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
