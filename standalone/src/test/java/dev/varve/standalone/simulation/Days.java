package dev.varve.standalone.simulation;

import java.time.LocalDate;
import java.time.LocalDateTime;

/** Simulated time counts whole days, so that many things happen at one instant. */
final class Days {
    private static final LocalDate FIRST = LocalDate.of(2020, 1, 1);

    private Days() {}

    static LocalDate date(int day) {
        return FIRST.plusDays(day);
    }

    static LocalDateTime start(int day) {
        return date(day).atStartOfDay();
    }
}
