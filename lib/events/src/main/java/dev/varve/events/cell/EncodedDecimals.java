package dev.varve.events.cell;

import dev.varve.model.value.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads decimals as events encode them, and writes them as text. */
final class EncodedDecimals {
    /** More bytes hold more digits than any property, and printing them takes quadratic time. */
    static final int MOST_BYTES = 2 * ValueType.MOST_DIGITS;

    private static final Pattern PLAIN = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?");

    private EncodedDecimals() {}

    /** The number in base64 and big-endian two's complement, or null if the text is none. */
    static @Nullable BigInteger unscaled(String base64) {
        try {
            byte[] bytes = Base64.getDecoder().decode(base64);
            return base64.length() % 4 == 0 && bytes.length <= MOST_BYTES ? new BigInteger(bytes) : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** Without an exponent, unless that alone keeps the text short. */
    static String text(BigDecimal number) {
        return Math.abs((long) number.scale()) > ValueType.MOST_DIGITS ? number.toString() : number.toPlainString();
    }

    static boolean isPlain(String text) {
        return PLAIN.matcher(text).matches();
    }
}
