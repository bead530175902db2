package dev.varve.expression.kernel;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Parses timestamps in a {@code strptime} format, which is compiled once. Fields that the format lacks are those of
 * 1900-01-01 00:00:00.
 */
public final class TimestampParser {
    private static final Pattern PIECE = Pattern.compile("%.?|\\s+|[^%\\s]+", Pattern.DOTALL);

    private final String format;
    private final Pattern pattern;
    /** The directive letter of each group of the pattern. No letter may occur twice, which also limits backtracking. */
    private final String directives;

    /** Throws a {@link EvaluationFailure} that says what is wrong with the format. */
    public TimestampParser(String format, boolean exact) {
        StringBuilder source = new StringBuilder();
        StringBuilder letters = new StringBuilder();
        for (Matcher pieces = PIECE.matcher(format); pieces.find(); ) {
            String piece = pieces.group();
            if (piece.isBlank()) {
                source.append(source.isEmpty() ? "(?<!\\s)\\s++" : "\\s++");
            } else if (piece.equals("%%") || !piece.startsWith("%")) {
                source.append(Pattern.quote(piece.replace("%%", "%")));
            } else if (letters.indexOf(piece.substring(1)) >= 0) {
                throw new EvaluationFailure("The format has "
                        + (piece.length() == 1
                                ? "a % at its end."
                                : piece + " twice. %m is the month and %M the minute."));
            } else {
                letters.append(piece.charAt(1));
                source.append('(').append(pattern(piece.charAt(1))).append(')');
            }
        }
        if (letters.isEmpty()) {
            throw new EvaluationFailure("The format has no directive. Write it as in '%d.%m.%Y %H:%M:%S'.");
        }
        this.format = format;
        this.pattern = Pattern.compile(exact ? "\\A" + source + "\\z" : source.toString(), Pattern.CASE_INSENSITIVE);
        this.directives = letters.toString();
    }

    public Timestamp parse(String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.find()) {
            throw new EvaluationFailure(
                    PythonValues.quoted(text) + " doesn't have the format " + PythonValues.quoted(format) + ".");
        }
        try {
            Fields fields = new Fields();
            for (int i = 0; i < directives.length(); i++) {
                fields.set(directives.charAt(i), matcher.group(i + 1));
            }
            return fields.timestamp();
        } catch (DateTimeException e) {
            throw IsoTimestamps.impossible(text);
        }
    }

    private static String pattern(char directive) {
        return switch (directive) {
            case 'Y', 'G' -> "\\d{4}";
            case 'y' -> "\\d\\d";
            case 'm', 'I' -> "1[0-2]|0[1-9]|[1-9]";
            case 'd' -> "3[01]|[12]\\d|0[1-9]|[1-9]| [1-9]";
            case 'j' -> "36[0-6]|3[0-5]\\d|[12]\\d\\d|0[1-9]\\d|00[1-9]|[1-9]\\d|0[1-9]|[1-9]";
            case 'H' -> "2[0-3]|[01]\\d|\\d";
            case 'M' -> "[0-5]\\d|\\d";
            case 'S' -> "6[01]|[0-5]\\d|\\d";
            case 'f' -> "\\d{1,18}";
            case 'U', 'W', 'V' -> "5[0-3]|[0-4]\\d|\\d";
            case 'w' -> "[0-6]";
            case 'u' -> "[1-7]";
            case 'p' -> "am|pm";
            case 'B' -> String.join("|", TimestampPrinter.MONTHS);
            case 'b' -> abbreviations(TimestampPrinter.MONTHS);
            case 'A' -> String.join("|", TimestampPrinter.DAYS);
            case 'a' -> abbreviations(TimestampPrinter.DAYS);
            case 'z' -> "[-+]\\d\\d(?::?[0-5]\\d)?|Z";
            case 'Z' -> "UTC|GMT";
            default -> throw TimestampPrinter.unknown(directive);
        };
    }

    private static String abbreviations(List<String> names) {
        return names.stream().map(name -> name.substring(0, 3)).collect(Collectors.joining("|"));
    }

    /** The fields that have been read from one text. */
    private static final class Fields {
        private int year = 1900;
        private int month = 1;
        private int day = 1;
        private int dayOfYear;
        private char weekDirective;
        private int week;
        private int weekday;
        private int hour;
        private boolean twelveHours;
        private boolean afternoon;
        private int minute;
        private int second;
        private int nanos;
        private @Nullable ZoneOffset offset;

        void set(char directive, String text) {
            switch (directive) {
                case 'B', 'b' -> month = numberOf(text, TimestampPrinter.MONTHS);
                case 'A', 'a' -> weekday = numberOf(text, TimestampPrinter.DAYS);
                case 'p' -> afternoon = text.equalsIgnoreCase("pm");
                case 'f' -> nanos = IsoTimestamps.nanos(text);
                case 'z', 'Z' -> offset = IsoTimestamps.offset(text);
                default -> set(directive, Integer.parseInt(text.trim()));
            }
        }

        private void set(char directive, int number) {
            switch (directive) {
                case 'Y', 'G' -> year = number;
                case 'y' -> year = number + (number < 69 ? 2000 : 1900);
                case 'm' -> month = number;
                case 'd' -> day = number;
                case 'j' -> dayOfYear = number;
                case 'w', 'u' -> weekday = number == 0 ? 7 : number;
                case 'H', 'I' -> {
                    hour = number;
                    twelveHours = directive == 'I';
                }
                case 'M' -> minute = number;
                case 'S' -> second = number;
                default -> {
                    weekDirective = directive;
                    week = number;
                }
            }
        }

        Timestamp timestamp() {
            int hourOfDay = twelveHours ? hour % 12 + (afternoon ? 12 : 0) : hour;
            // A leap second runs over into the next minute.
            return new Timestamp(
                    Timestamp.inRange(date().atTime(hourOfDay, minute, 0, nanos).plusSeconds(second)), offset);
        }

        private LocalDate date() {
            if (dayOfYear > 0) {
                return LocalDate.ofYearDay(year, dayOfYear);
            }
            if (weekDirective == 0 || weekday == 0) {
                return LocalDate.of(year, month, day);
            }
            // Week 1 holds 4 January in ISO's count, and starts on the year's first Sunday or Monday in the others.
            int firstWeekday = weekDirective == 'U' ? 7 : 1;
            LocalDate inFirstWeek = LocalDate.of(year, 1, weekDirective == 'V' ? 4 : 7);
            return inFirstWeek
                    .minusDays(Math.floorMod(inFirstWeek.getDayOfWeek().getValue() - firstWeekday, 7))
                    .plusWeeks(week - 1L)
                    .plusDays(Math.floorMod(weekday - firstWeekday, 7));
        }

        private static int numberOf(String name, List<String> names) {
            int index = 0;
            while (!names.get(index).regionMatches(true, 0, name, 0, 3)) {
                index++;
            }
            return index + 1;
        }
    }
}
