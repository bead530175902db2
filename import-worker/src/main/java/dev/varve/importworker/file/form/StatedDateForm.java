package dev.varve.importworker.file.form;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates as {@code date_format} states them. One setting serves all columns, so a time may be added or left out. */
public final class StatedDateForm implements ValueForm {
    private static final Pattern TIME_AT_THE_END = Pattern.compile("[^%a-zA-Z]*T?%[HI][^dmYybBj]*$");

    /** As in Python, 69 is 1969 and 68 is 2068. */
    private static final int FIRST_SHORT_YEAR = 1969;

    private static final int YEAR_DIGITS = 4;

    private final String format;
    private final DateTimeFormatter formatter;
    private final DateTimeFormatter dateFormatter;

    /** ISO dates need no setting, unless the setting swaps their day and month. */
    private final boolean swapsIso;

    public StatedDateForm(String format) {
        this.format = format;
        this.formatter = compile(format);
        this.dateFormatter = compile(TIME_AT_THE_END.matcher(format).replaceFirst(""));
        this.swapsIso = format.matches("%Y.?%d.*");
    }

    @Override
    public @Nullable String read(String cell) {
        String stated = whole(cell);
        if (stated != null) {
            return stated;
        }
        try {
            ParsePosition end = new ParsePosition(0);
            TemporalAccessor date = dateFormatter.parse(cell, end);
            return date.isSupported(MINUTE_OF_HOUR)
                    ? null
                    : TimeOfDay.after(LocalDate.from(date).toString(), cell.substring(end.getIndex()));
        } catch (DateTimeException e) {
            return swapsIso || cell.indexOf('-') != YEAR_DIGITS ? null : DateForm.YEAR_FIRST.read(cell);
        }
    }

    @Override
    public String name() {
        return format;
    }

    @Override
    public String example() {
        return format;
    }

    @Override
    public String setting() {
        return "date_format: \"" + format + "\"";
    }

    /** Null unless the format has a time of day, and the cell is just as it says. */
    private @Nullable String whole(String cell) {
        try {
            TemporalAccessor parsed = formatter.parse(cell);
            LocalTime time = parsed.query(TemporalQueries.localTime());
            ZoneOffset offset = parsed.query(TemporalQueries.offset());
            return time == null ? null : LocalDate.from(parsed) + " " + time + Objects.toString(offset, "");
        } catch (DateTimeException e) {
            return null;
        }
    }

    private DateTimeFormatter compile(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        int at = 0;
        while (at < pattern.length()) {
            if (pattern.charAt(at) == '%' && at + 1 < pattern.length()) {
                directive(
                        builder,
                        pattern.charAt(at + 1),
                        pattern.startsWith("%", at - 2) || pattern.startsWith("%", at + 2));
                at += 2;
            } else {
                builder.appendLiteral(pattern.charAt(at++));
            }
        }
        return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    }

    /** A number that touches another has a fixed width. */
    private void directive(DateTimeFormatterBuilder builder, char letter, boolean fixed) {
        switch (letter) {
            case 'Y' -> builder.appendValue(YEAR, YEAR_DIGITS);
            case 'y' -> builder.appendValueReduced(YEAR, 2, 2, FIRST_SHORT_YEAR);
            case 'm' -> number(builder, MONTH_OF_YEAR, fixed);
            case 'b' -> builder.appendText(MONTH_OF_YEAR, TextStyle.SHORT);
            case 'B' -> builder.appendText(MONTH_OF_YEAR, TextStyle.FULL);
            case 'd' -> number(builder, DAY_OF_MONTH, fixed);
            case 'j' -> builder.appendValue(DAY_OF_YEAR, 3);
            case 'a' -> builder.appendPattern("EEE");
            case 'A' -> builder.appendPattern("EEEE");
            case 'H' -> number(builder, HOUR_OF_DAY, fixed);
            case 'I' -> number(builder, CLOCK_HOUR_OF_AMPM, fixed);
            case 'p' -> builder.appendText(AMPM_OF_DAY);
            case 'M' -> builder.appendValue(MINUTE_OF_HOUR, 2);
            case 'S' -> builder.appendValue(SECOND_OF_MINUTE, 2);
            case 'f' -> builder.appendFraction(NANO_OF_SECOND, 1, 9, false);
            case 'z' -> builder.appendPattern("[XXX][XX]");
            case '%' -> builder.appendLiteral('%');
            default ->
                throw new Refusal("The source's `date_format`, " + BadValue.quote(format) + ", has %" + letter
                        + ". It may have %Y %y %m %b %B %d %j %a %A %H %I %p %M %S %f %z.");
        }
    }

    private static void number(DateTimeFormatterBuilder builder, ChronoField field, boolean fixed) {
        builder.appendValue(field, fixed ? 2 : 1, 2, SignStyle.NOT_NEGATIVE);
    }
}
