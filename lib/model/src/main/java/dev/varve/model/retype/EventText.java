package dev.varve.model.retype;

import com.google.common.primitives.Ints;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.EventEncoding;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the text that a text property holds of an event's value, so that it converts as the value itself would have.
 * {@code StoredEventTextTest} holds the two to the same results.
 */
final class EventText {
    private static final Pattern BITS = Pattern.compile("[01]*");
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]{2,}={0,2}");

    private EventText() {}

    static boolean looksLikeBits(String text) {
        return text.length() <= Byte.SIZE * ValueType.MOST_DIGITS
                && BITS.matcher(text).matches();
    }

    static String bitsAsNumber(String bits) {
        return new BigInteger("0" + bits, 2).toString();
    }

    /**
     * The value in the type's standard spelling, or the text as it is if its encoding doesn't bear on that type.
     *
     * @param scale the number of decimal places, if the mapping reads base64 as a decimal
     * @throws BadValue if a load would refuse the value for its encoding
     */
    static String decode(String text, EventEncoding encoding, @Nullable Integer scale, ValueType type) {
        if (scale != null && (encoding == EventEncoding.BYTES || encoding == EventEncoding.STRING)) {
            return decimal(text, scale);
        }
        if (encoding == EventEncoding.BYTES) {
            throw new BadValue(text, "is the base64 of binary data");
        }
        if (encoding == EventEncoding.BITS && type.isNumber() && looksLikeBits(text)) {
            return bitsAsNumber(text);
        }
        if (encoding == EventEncoding.DURATION && type.isNumber()) {
            return micros(text);
        }
        Integer days = encoding == EventEncoding.WHOLE && type == ValueType.DATE ? Ints.tryParse(text) : null;
        if (days != null) {
            return LocalDate.ofEpochDay(days).toString();
        }
        return type == ValueType.DATE || type == ValueType.TIMESTAMP ? Times.ofEvent(text) : text;
    }

    private static String decimal(String base64, int scale) {
        if (base64.length() > 2 * ValueType.MOST_DIGITS
                || !BASE64.matcher(base64).matches()
                || base64.length() % 4 != 0) {
            throw new BadValue(base64, "is no decimal in base64");
        }
        return new BigDecimal(new BigInteger(Base64.getDecoder().decode(base64)), scale).toPlainString();
    }

    private static String micros(String duration) {
        try {
            return Long.toString(Duration.parse(duration).dividedBy(ChronoUnit.MICROS.getDuration()));
        } catch (DateTimeParseException | ArithmeticException e) {
            return duration;
        }
    }
}
