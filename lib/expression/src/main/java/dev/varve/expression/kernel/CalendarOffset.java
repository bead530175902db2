package dev.varve.expression.kernel;

import java.time.Duration;

/** pandas' {@code DateOffset}. It moves the calendar and the clock on the wall, so a day later is the same time of day. */
public record CalendarOffset(long months, Duration time) {
    public CalendarOffset plus(CalendarOffset other) {
        return new CalendarOffset(months + other.months, Durations.add(time, other.time));
    }

    public CalendarOffset negated() {
        return new CalendarOffset(-months, time.negated());
    }

    /** A day that the new month lacks becomes its last. */
    public Timestamp addTo(Timestamp start) {
        return start.withLocal(start.local().plusMonths(months).plus(time));
    }

    @Override
    public String toString() {
        return months + " months " + Durations.print(time);
    }
}
