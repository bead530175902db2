package dev.varve.expression.kernel;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to make of a local time that a clock change repeats or skips: pandas' {@code ambiguous} and {@code nonexistent}.
 *
 * @param shift how far {@link Skipped#SHIFT} moves a time
 */
public record ClockChanges(Repeated repeated, Skipped skipped, Duration shift) {
    public static final ClockChanges RAISE = new ClockChanges(Repeated.RAISE, Skipped.RAISE, Duration.ZERO);

    public enum Repeated {
        RAISE,
        NULL,
        FIRST,
        SECOND
    }

    public enum Skipped {
        RAISE,
        NULL,
        FORWARD,
        BACKWARD,
        SHIFT
    }

    /** The moment at which the zone's clocks show that time. */
    public @Nullable Timestamp localize(LocalDateTime local, ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        if (change == null) {
            return new Timestamp(local, zone.getRules().getOffset(local), zone, false);
        }
        if (change.isOverlap()) {
            return switch (repeated) {
                case RAISE ->
                    throw failure(local, "comes twice", zone, "ambiguous=True for the first, False for the second");
                case NULL -> null;
                case FIRST -> new Timestamp(local, change.getOffsetBefore(), zone, false);
                case SECOND -> new Timestamp(local, change.getOffsetAfter(), zone, false);
            };
        }
        return switch (skipped) {
            case RAISE -> throw failure(local, "never comes", zone, "nonexistent='shift_forward' or 'shift_backward'");
            case NULL -> null;
            case FORWARD -> strictly(after(local, change), zone);
            case BACKWARD -> strictly(before(local, change), zone);
            case SHIFT -> strictly(new Timestamp(local, null).plus(shift).local(), zone);
        };
    }

    /** Fails the row at a time that a clock change repeats or skips. */
    public static Timestamp strictly(LocalDateTime local, ZoneId zone) {
        return Objects.requireNonNull(RAISE.localize(local, zone));
    }

    /** pandas goes on to the next full hour, also where the clocks skip only half of one. */
    private static LocalDateTime after(LocalDateTime local, ZoneOffsetTransition gap) {
        LocalDateTime hour = local.truncatedTo(ChronoUnit.HOURS).plusHours(1);
        return hour.isBefore(gap.getDateTimeAfter()) ? gap.getDateTimeAfter() : hour;
    }

    private static LocalDateTime before(LocalDateTime local, ZoneOffsetTransition gap) {
        LocalDateTime hour = local.truncatedTo(ChronoUnit.HOURS);
        return (hour.isAfter(gap.getDateTimeBefore()) ? gap.getDateTimeBefore() : hour)
                .minusNanos(local.get(ChronoField.NANO_OF_SECOND) % 1_000 == 0 ? 1_000 : 1);
    }

    private static EvaluationFailure failure(LocalDateTime local, String what, ZoneId zone, String choice) {
        return new EvaluationFailure(PythonValues.quoted(new Timestamp(local, null)) + " " + what + " in " + zone
                + ", since the clocks change. In .dt.tz_localize, give " + choice + ", or 'NaT' for null.");
    }
}
