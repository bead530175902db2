package dev.varve.model.value;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;

/** The types of properties. Each has one canonical text for a value, which is also what PostgreSQL prints. */
public enum ValueType {
    TEXT("Unknown"),
    INTEGER("0"),
    DECIMAL("0"),
    BOOLEAN("false"),
    DATE("1900-01-01"),
    TIMESTAMP("1900-01-01 00:00:00");

    /** The most digits that a number may have on either side of its point. */
    public static final int MOST_DIGITS = 1000;

    private final String unknown;

    ValueType(String unknown) {
        this.unknown = unknown;
    }

    /** The default value of a property of this type in a table's unknown member. */
    public String unknown() {
        return unknown;
    }

    /** The type's name in a model file. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isNumber() {
        return this == INTEGER || this == DECIMAL;
    }

    /** Whether every value of this type is also one of the other. */
    public boolean widensTo(ValueType other) {
        return other == this
                || other == TEXT
                || (this == INTEGER && other == DECIMAL)
                || (this == DATE && other == TIMESTAMP);
    }

    /**
     * Converts a value to its canonical text. The input must be in a locale-free form: a point as the decimal mark, and
     * ISO 8601 for dates and times.
     *
     * @throws BadValue if it is not a value of this type
     */
    public String canonical(String text) {
        return canonical(text, ZoneOffset.UTC);
    }

    /** As {@link #canonical(String)}, but reads a timestamp without an offset in the given zone. */
    public String canonical(String text, ZoneId zone) {
        return switch (this) {
            case TEXT -> text(text);
            case INTEGER -> plainDigits(text, text.length()) ? text : integer(text);
            case DECIMAL -> decimal(text);
            case BOOLEAN -> truth(text);
            case DATE -> date(text);
            case TIMESTAMP -> Times.text(Times.parse(text, zone, "is not a timestamp such as 2026-10-28 08:00:00"));
        };
    }

    /**
     * Checks that PostgreSQL can store the text. Only text with NUL or very high characters needs the slower, full
     * check.
     */
    private static String text(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == 0 || text.charAt(i) >= Character.MIN_SURROGATE) {
                return unusualText(text);
            }
        }
        return text;
    }

    private static String unusualText(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == 0) {
                throw new BadValue(text, "holds a NUL character, which PostgreSQL can't store");
            }
            if (Character.isSurrogate(c) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw new BadValue(text, "holds half of a surrogate pair, which is no Unicode character");
            }
        }
        return text;
    }

    /**
     * Whether the text up to {@code end} is 1 to 18 digits without a leading zero, and so already a canonical integer.
     */
    private static boolean plainDigits(String text, int end) {
        return end > 0 && end <= 18 && (text.charAt(0) != '0' || end == 1) && digits(text, 0, end);
    }

    private static boolean digits(String text, int from, int to) {
        for (int i = from; i < to; i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return true;
    }

    /** The canonical text of a decimal. The usual form, such as 12.50, only needs its trailing zeros cut off. */
    private static String decimal(String text) {
        int end = text.length();
        int point = text.indexOf('.') < 0 ? end : text.indexOf('.');
        if (!plainDigits(text, point) || end - point > MOST_DIGITS || !digits(text, point + 1, end)) {
            return number(text, "is not a decimal number").toPlainString();
        }
        while (end > point && (text.charAt(end - 1) == '0' || end - 1 == point)) {
            end--;
        }
        return text.substring(0, end);
    }

    private static String integer(String text) {
        BigDecimal number = number(text, "is not an integer");
        if (number.scale() > 0) {
            throw new BadValue(text, "is not an integer; a decimal property would hold it");
        }
        if (number.toBigInteger().bitLength() >= Long.SIZE) {
            throw new BadValue(text, "is too large for a 64-bit integer; a decimal property would hold it");
        }
        return number.toPlainString();
    }

    private static BigDecimal number(String text, String complaint) {
        try {
            if (text.length() <= 2 * MOST_DIGITS + 2) {
                BigDecimal number = new BigDecimal(text.strip()).stripTrailingZeros();
                if (number.scale() <= MOST_DIGITS && (long) number.precision() - number.scale() <= MOST_DIGITS) {
                    return number;
                }
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw new BadValue(text, complaint);
        }
        throw new BadValue(text, "is past the limit of " + MOST_DIGITS + " digits for a number");
    }

    private static String truth(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> "true";
            case "false", "f", "no", "n", "0" -> "false";
            default -> throw new BadValue(text, "is not a boolean such as true, false, yes, no, 1 or 0");
        };
    }

    private static String date(String text) {
        LocalDateTime time = Times.parseLocal(text, "is not a date such as 2026-10-28");
        if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new BadValue(text, "has a time of day, which a date would lose; a timestamp property would hold it");
        }
        return text.length() == Times.DATE_LENGTH ? text : time.toLocalDate().toString();
    }
}
