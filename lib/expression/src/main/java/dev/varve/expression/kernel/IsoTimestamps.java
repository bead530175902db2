package dev.varve.expression.kernel;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses ISO 8601 timestamps and similar forms that start with the year, in which day and month can't be confused. */
final class IsoTimestamps {
    private static final Pattern FORMS = Pattern.compile("""
            (?<year>\\d{4})
            (?: (?<mark>[-/.\\x20]) (?<month>\\d\\d?) (?: \\k<mark> (?<day>\\d\\d?) )? | (?<mm>\\d\\d) (?<dd>\\d\\d) )?
            (?: [Tt\\x20] (?<hour>\\d\\d|\\d(?=:))
                (?: :? (?<minute>\\d\\d?) (?: :? (?<second>\\d\\d?) (?: [.,] (?<fraction>\\d*+) )? )? )?
                \\x20? (?<offset> [Zz] | UTC | [-+]\\d\\d (?: :?\\d\\d )? )?
            )?
            """, Pattern.COMMENTS);

    private IsoTimestamps() {}

    static Timestamp parse(String text) {
        try {
            Timestamp plain = plain(text);
            return plain != null ? plain : general(text);
        } catch (DateTimeException e) {
            throw impossible(text);
        }
    }

    static EvaluationFailure impossible(String text) {
        return new EvaluationFailure(PythonValues.quoted(text) + " is not a date and time that exists.");
    }

    static int nanos(String fraction) {
        return Integer.parseInt((fraction + "000000000").substring(0, 9));
    }

    static ZoneOffset offset(String text) {
        return Character.isLetter(text.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(text);
    }

    /** The fast path for {@code 2026-10-28} and {@code 2026-10-28 08:00:00}. It returns null for any other form. */
    private static @Nullable Timestamp plain(String text) {
        boolean timed = text.length() == 19
                && (text.charAt(10) == ' ' || text.charAt(10) == 'T')
                && text.charAt(13) == ':'
                && text.charAt(16) == ':';
        if ((!timed && text.length() != 10) || text.charAt(4) != '-' || text.charAt(7) != '-') {
            return null;
        }
        int century = twoDigits(text, 0);
        int year = twoDigits(text, 2);
        int month = twoDigits(text, 5);
        int day = twoDigits(text, 8);
        int hour = timed ? twoDigits(text, 11) : 0;
        int minute = timed ? twoDigits(text, 14) : 0;
        int second = timed ? twoDigits(text, 17) : 0;
        if ((century | year | month | day | hour | minute | second) < 0) {
            return null;
        }
        return new Timestamp(
                Timestamp.inRange(LocalDateTime.of(century * 100 + year, month, day, hour, minute, second)), null);
    }

    private static int twoDigits(String text, int at) {
        int tens = text.charAt(at) - '0';
        int ones = text.charAt(at + 1) - '0';
        return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? tens * 10 + ones : -1;
    }

    private static Timestamp general(String text) {
        Matcher form = FORMS.matcher(Texts.strip(text));
        if (!form.matches() || (form.group("hour") != null && form.group("day") == null && form.group("dd") == null)) {
            throw new EvaluationFailure(
                    PythonValues.quoted(text) + " is not an ISO date or timestamp, such as 2026-10-28 08:00:00."
                            + " For another form, write pd.to_datetime(..., format='%d.%m.%Y').");
        }
        LocalDateTime local = LocalDateTime.of(
                number(form, "year", 0),
                number(form, "month", number(form, "mm", 1)),
                number(form, "day", number(form, "dd", 1)),
                number(form, "hour", 0),
                number(form, "minute", 0),
                number(form, "second", 0),
                nanos(Objects.requireNonNullElse(form.group("fraction"), "")));
        String offset = form.group("offset");
        return new Timestamp(Timestamp.inRange(local), offset == null ? null : offset(offset));
    }

    private static int number(Matcher form, String group, int otherwise) {
        String digits = form.group(group);
        return digits == null ? otherwise : Integer.parseInt(digits);
    }
}
