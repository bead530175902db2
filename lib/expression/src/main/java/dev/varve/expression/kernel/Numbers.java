package dev.varve.expression.kernel;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads and prints numbers. An integer is a {@code Long}, or a {@code BigInteger} where that is too small; a decimal
 * is a {@code BigDecimal}.
 */
public final class Numbers {
    /** The most digits that a number may have on each side of its point. */
    public static final int MOST_DIGITS = 1_000;

    private static final int DIGITS_OF_A_LONG = 18;
    private static final int DIGITS_OF_A_FLOAT = 16;
    private static final Pattern DIGIT_SEPARATOR = Pattern.compile("(?<=\\p{Nd})_(?=\\p{Nd})");
    private static final Pattern INTEGER = Pattern.compile("[-+]?\\p{Nd}++");

    private Numbers() {}

    /** The value as a number. Text is an integer if it is written as one, else a decimal. */
    public static Number of(Object value) {
        if (value instanceof String text) {
            Number plain = plain(text);
            return plain != null ? plain : parse(text);
        }
        if (value instanceof Number number) {
            return number;
        }
        if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        }
        throw notANumber(value);
    }

    /** As {@link #of}, but null for the text {@code nan}, which is how Python writes a missing number. */
    public static @Nullable Number orMissing(Object value) {
        if (!(value instanceof String text)) {
            return of(value);
        }
        Number plain = plain(text);
        return plain != null ? plain : Texts.strip(text).equalsIgnoreCase("nan") ? null : parse(text);
    }

    /** As Python's {@code int}: a decimal loses its fraction, but text must be written as an integer. */
    public static Number toInteger(Object value) {
        Number number = of(value);
        if (!(number instanceof BigDecimal decimal)) {
            return number;
        }
        if (value instanceof String) {
            throw new EvaluationFailure(PythonValues.quoted(value)
                    + " is not an integer. To drop a fraction, write .astype('float').astype('int').");
        }
        return integer(decimal.toBigInteger());
    }

    public static BigDecimal toDecimal(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        return number instanceof BigInteger big ? new BigDecimal(big) : BigDecimal.valueOf(number.longValue());
    }

    /** The integer as a {@code Long} if it fits one. It fails the row if the integer has too many digits. */
    public static Number integer(BigInteger integer) {
        if (integer.bitLength() < Long.SIZE) {
            return integer.longValue();
        }
        return bounded(new BigDecimal(integer)).toBigInteger();
    }

    /** Returns the decimal, or fails the row if it has too many digits. */
    public static BigDecimal bounded(BigDecimal decimal) {
        if (decimal.signum() == 0) {
            return BigDecimal.ZERO;
        }
        if (decimal.scale() > MOST_DIGITS || (long) decimal.precision() - decimal.scale() > MOST_DIGITS) {
            throw tooLong(decimal.toString());
        }
        return decimal;
    }

    /** As Python prints a float, except that a number with more digits than a float holds is written out. */
    static String print(BigDecimal decimal) {
        if (decimal.signum() == 0) {
            return "0.0";
        }
        int exponent = decimal.precision() - decimal.scale() - 1;
        if (exponent < -4 || exponent >= DIGITS_OF_A_FLOAT) {
            String digits = decimal.stripTrailingZeros().unscaledValue().abs().toString();
            if (exponent < 0 || digits.length() <= DIGITS_OF_A_FLOAT) {
                return (decimal.signum() < 0 ? "-" : "")
                        + digits.charAt(0)
                        + (digits.length() > 1 ? "." + digits.substring(1) : "")
                        + (exponent < 0 ? "e-" : "e+")
                        + (Math.abs(exponent) < 10 ? "0" : "")
                        + Math.abs(exponent);
            }
        }
        if (decimal.scale() <= 0) {
            return decimal.toPlainString().concat(".0");
        }
        String text = decimal.toString();
        int end = text.length();
        while (text.charAt(end - 1) == '0' && text.charAt(end - 2) != '.') {
            end--;
        }
        return text.substring(0, end);
    }

    /**
     * The fast path for up to 18 characters of digits, with an optional minus and point. It returns null for any other
     * text.
     */
    private static @Nullable Number plain(String text) {
        int length = text.length();
        if (length == 0 || length > DIGITS_OF_A_LONG) {
            return null;
        }
        int first = text.charAt(0) == '-' ? 1 : 0;
        int point = -1;
        long digits = 0;
        for (int i = first; i < length; i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                digits = digits * 10 + (c - '0');
            } else if (c == '.' && point < 0 && i > first) {
                point = i;
            } else {
                return null;
            }
        }
        long signed = first == 0 ? digits : -digits;
        if (point >= 0) {
            return BigDecimal.valueOf(signed, length - point - 1);
        }
        return first == length ? null : Long.valueOf(signed);
    }

    private static Number parse(String text) {
        String stripped = Texts.strip(text);
        if (stripped.length() > 3 * MOST_DIGITS) {
            throw tooLong(text);
        }
        String digits = DIGIT_SEPARATOR.matcher(stripped).replaceAll("");
        try {
            BigDecimal number = bounded(new BigDecimal(digits));
            return INTEGER.matcher(digits).matches() ? integer(number.toBigInteger()) : number;
        } catch (NumberFormatException e) {
            throw notANumber(text);
        }
    }

    private static EvaluationFailure notANumber(Object value) {
        return new EvaluationFailure(PythonValues.quoted(value) + " is not a number.");
    }

    private static EvaluationFailure tooLong(String number) {
        return new EvaluationFailure(PythonValues.quoted(number) + " is past a number's limit of " + MOST_DIGITS
                + " digits on each side of the point.");
    }
}
