package dev.varve.modelservice.job;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.model.error.Refusal;
import dev.varve.model.error.Remedy;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the times of options such as {@code --at}, and the time in a file's name. A time without an offset is in
 * UTC.
 */
final class TimeOptions {
    /** An ISO date and perhaps a time of day, with the separators that file names allow, or none. */
    private static final Pattern IN_A_NAME = Pattern.compile("""
            (?<!\\d) ((?:19|2\\d)\\d\\d) ([-_.]?) (0[1-9]|1[0-2]) \\2 (0[1-9]|[12]\\d|3[01])
            (?: [-T_.\\x20]? ([01]\\d|2[0-3]) ([-_.:]?) ([0-5]\\d) (?: \\6 ([0-5]\\d) (?: \\.?(\\d{3}|\\d{6}) )? )?
                (Z|[+-][01]\\d:?(?:00|30|45))? (?![-_.]\\d\\d[-_.]\\d\\d) )?
            (?!\\d)""", Pattern.COMMENTS);

    private TimeOptions() {}

    /** What {@code --at} means for a file of that name. */
    static Instant at(String option, String file) {
        return option.equals("name") ? inName(file) : parse("--at", option);
    }

    static Instant parse(String option, String text) {
        return instant(option, extended(text));
    }

    /** As {@link #parse}, for a period's start or end, which may also be the very start or end of history. */
    static Instant bound(Remedy place, String text) {
        try {
            long micros = Times.micros(extended(text));
            return Times.instant(micros == Times.BEGIN || micros == Times.END ? micros : Times.observable(micros));
        } catch (BadValue e) {
            throw new Refusal(place + e.getMessage() + ".");
        }
    }

    private static String extended(String text) {
        Matcher compact = IN_A_NAME.matcher(text);
        return compact.matches() ? extended(compact) : text;
    }

    private static Instant inName(String file) {
        List<String> times = IN_A_NAME
                .matcher(file)
                .results()
                .map(TimeOptions::extended)
                .distinct()
                .toList();
        if (times.size() != 1) {
            throw new Refusal(Remedy.BAD_TIME_IN_NAME + ": " + quote(file) + " holds "
                    + (times.isEmpty() ? "no date such as 2026-10-28 or 2026-10-28T080000Z" : "more than one date")
                    + ". Rename the file, or " + Remedy.GIVE_TIME + ".");
        }
        return instant(Remedy.BAD_TIME_IN_NAME + ", in " + quote(file), times.get(0));
    }

    private static String extended(MatchResult found) {
        return "%s-%s-%sT%s:%s:%s%s%s"
                .formatted(
                        found.group(1),
                        found.group(3),
                        found.group(4),
                        Objects.requireNonNullElse(found.group(5), "00"),
                        Objects.requireNonNullElse(found.group(7), "00"),
                        Objects.requireNonNullElse(found.group(8), "00"),
                        found.group(9) == null ? "" : "." + found.group(9),
                        Objects.requireNonNullElse(found.group(10), ""));
    }

    private static Instant instant(String place, String text) {
        try {
            return Times.instant(Times.observable(Times.micros(text)));
        } catch (BadValue e) {
            throw new Refusal(place + ": " + e.getMessage() + ".");
        }
    }
}
