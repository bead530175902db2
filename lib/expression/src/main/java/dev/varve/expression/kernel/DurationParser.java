package dev.varve.expression.kernel;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations and their units as pandas does: {@code 1 day}, {@code 1h30m}, {@code -1 days +23:00:00}, {@code PT90M}. */
public final class DurationParser {
    private static final int LONGEST = 200;
    private static final Map<String, Duration> UNITS = new HashMap<>();

    static {
        Map.of(
                        "w", Duration.ofDays(7),
                        "d day days", Duration.ofDays(1),
                        "h hr hour hours", Duration.ofHours(1),
                        "m min minute minutes", Duration.ofMinutes(1),
                        "s sec second seconds", Duration.ofSeconds(1),
                        "ms milli millis millisecond milliseconds", Duration.ofMillis(1),
                        "us µs micro micros microsecond microseconds", Duration.ofNanos(1_000),
                        "ns nano nanos nanosecond nanoseconds", Duration.ofNanos(1))
                .forEach((names, unit) -> List.of(names.split(" ")).forEach(name -> UNITS.put(name, unit)));
    }

    private static final Pattern PART = Pattern.compile("\\G(\\d++(?:\\.\\d*+)?) *+(\\p{L}++)[ ,+]*+");
    private static final Pattern CLOCK = Pattern.compile("(\\d++):(\\d++):(\\d++(?:\\.\\d++)?)");

    /** Years and months have no fixed length, so they must be zero, as in Debezium's {@code P0Y0M1DT2H0M0S}. */
    private static final Pattern ISO =
            Pattern.compile("P(?=.)(?:0Y)?(?:0M)?(?:#W)?(?:#D)?(?:T(?=.)(?:#H)?(?:#M)?(?:#S)?)?"
                    .replace("#", "(-?\\d++(?:\\.\\d++)?)"));

    private static final List<String> ISO_UNITS = List.of("w", "d", "h", "m", "s");

    private DurationParser() {}

    /** The value as a duration. */
    public static Duration of(Object value) {
        if (value instanceof Duration duration) {
            return duration;
        }
        String text = Texts.strip(PythonValues.text(value));
        if (text.length() > LONGEST) {
            throw notADuration(value);
        }
        boolean negative = text.startsWith("-");
        String unsigned = negative || text.startsWith("+") ? text.substring(1).stripLeading() : text;
        Matcher iso = ISO.matcher(unsigned);
        if (iso.matches()) {
            BigDecimal nanos = BigDecimal.ZERO;
            for (int i = 0; i < ISO_UNITS.size(); i++) {
                String count = iso.group(i + 1);
                nanos = count == null ? nanos : nanos.add(nanos(count, ISO_UNITS.get(i)));
            }
            return Durations.ofNanos(negative ? nanos.negate() : nanos);
        }
        return parts(value, unsigned, negative);
    }

    public static Duration unit(String name) {
        Duration unit = name.equals("M") || name.equals("MS") ? null : UNITS.get(name.toLowerCase(Locale.ROOT));
        if (unit == null) {
            throw new EvaluationFailure(PythonValues.quoted(name)
                    + " is no unit of a duration. The units are W, D, h, min, s, ms, us and ns."
                    + " For months or years, write pd.DateOffset(months=1).");
        }
        return unit;
    }

    /** After other parts, a time such as {@code 23:00:00} is added whatever their sign is. */
    private static Duration parts(Object value, String text, boolean negative) {
        if (!text.isEmpty() && text.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return Durations.ofNanos(new BigDecimal(negative ? "-" + text : text));
        }
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            nanos = nanos.add(nanos(part.group(1), part.group(2)));
        }
        nanos = negative ? nanos.negate() : nanos;
        if (end > 0 && end == text.length()) {
            return Durations.ofNanos(nanos);
        }
        Matcher clock = CLOCK.matcher(text.substring(end));
        if (!clock.matches()) {
            throw notADuration(value);
        }
        BigDecimal time =
                nanos(clock.group(1), "h").add(nanos(clock.group(2), "m")).add(nanos(clock.group(3), "s"));
        return Durations.ofNanos(nanos.add(negative && end == 0 ? time.negate() : time));
    }

    private static BigDecimal nanos(String count, String unit) {
        return new BigDecimal(count).multiply(Durations.nanos(unit(unit)));
    }

    private static EvaluationFailure notADuration(Object value) {
        return new EvaluationFailure(
                PythonValues.quoted(value) + " is not a duration, such as '2 days', '1h30m', '01:30:00' or 'PT90M'.");
    }
}
