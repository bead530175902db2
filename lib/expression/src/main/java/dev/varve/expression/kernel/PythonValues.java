package dev.varve.expression.kernel;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Prints, compares and adds values of any type, as Python does. */
public final class PythonValues {
    private static final int LONGEST_QUOTE = 100;

    private PythonValues() {}

    /** The value as Python's {@code str} prints it. */
    public static String text(Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof BigDecimal decimal) {
            return Numbers.print(decimal);
        }
        if (value instanceof Boolean truth) {
            return truth ? "True" : "False";
        }
        if (value instanceof Timestamp timestamp) {
            return timestamp.print();
        }
        if (value instanceof Duration duration) {
            return Durations.print(duration);
        }
        if (value instanceof String[] items) {
            return Arrays.stream(items)
                    .map(item -> item == null ? "None" : literal(item))
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        return value.toString();
    }

    /** The value for a message: in quotes, with control characters escaped, and cut if it is long. */
    public static String quoted(Object value) {
        String text = text(value);
        return text.length() <= LONGEST_QUOTE
                ? literal(text)
                : literal(text.substring(0, text.offsetByCodePoints(LONGEST_QUOTE + 1, -1))) + "...";
    }

    /** Orders two values. Text is read as a duration, a timestamp or a number where the other side is one. */
    public static int compare(Object left, Object right) {
        if (left instanceof String a && right instanceof String b) {
            return Texts.compare(a, b);
        }
        if (left instanceof Duration || right instanceof Duration) {
            return DurationParser.of(left).compareTo(DurationParser.of(right));
        }
        if (isTime(left) || isTime(right)) {
            return Timestamp.of(left).utc().compareTo(Timestamp.of(right).utc());
        }
        return Arithmetic.compare(Numbers.of(left), Numbers.of(right));
    }

    /** What {@code +} gives: the joined text where either side is text, else the sum. */
    public static Object plus(Object left, Object right) {
        if (left instanceof String || right instanceof String) {
            return text(left).concat(text(right));
        }
        return Arithmetic.add(Numbers.of(left), Numbers.of(right));
    }

    private static boolean isTime(Object value) {
        return value instanceof Timestamp || value instanceof LocalDate;
    }

    /** Python's {@code repr} of a text. */
    private static String literal(String text) {
        char quote = text.indexOf('\'') >= 0 && text.indexOf('"') < 0 ? '"' : '\'';
        StringBuilder out = new StringBuilder().append(quote);
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int c = text.codePointAt(i);
            int control = "\n\r\t".indexOf(c);
            if (c == quote || c == '\\') {
                out.append('\\').append((char) c);
            } else if (control >= 0) {
                out.append('\\').append("nrt".charAt(control));
            } else if (isPrintable(c)) {
                out.appendCodePoint(c);
            } else {
                out.append(String.format(c <= 0xff ? "\\x%02x" : c <= 0xffff ? "\\u%04x" : "\\U%08x", c));
            }
        }
        return out.append(quote).toString();
    }

    private static boolean isPrintable(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.PRIVATE_USE,
                    Character.UNASSIGNED -> false;
            default -> c == ' ' || !Character.isSpaceChar(c);
        };
    }
}
