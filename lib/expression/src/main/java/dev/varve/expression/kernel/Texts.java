package dev.varve.expression.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntPredicate;

/** Python's string operations. As in Python, lengths and positions count code points, not Java's chars. */
public final class Texts {
    /** Unicode's Numeric_Type=Digit, which the JDK lacks, as pairs of a first code point and the one after the last. */
    private static final int[] DECORATED_DIGITS = {
        0xB2, 0xB4, 0xB9, 0xBA, 0x1369, 0x1372, 0x19DA, 0x19DB, 0x2070, 0x2071, 0x2074, 0x207A, 0x2080, 0x208A, 0x2460,
        0x2469, 0x2474, 0x247D, 0x2488, 0x2491, 0x24EA, 0x24EB, 0x24F5, 0x24FE, 0x24FF, 0x2500, 0x2776, 0x277F, 0x2780,
        0x2789, 0x278A, 0x2793, 0x10A40, 0x10A44, 0x10E60, 0x10E69, 0x11052, 0x1105B, 0x1F100, 0x1F10B
    };

    private Texts() {}

    /** The SHA-256 digest of the text as UTF-8, in hex. */
    public static String sha256(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }

    public static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    public static boolean isSpace(int c) {
        return c <= ' ' ? Character.isWhitespace(c) : c >= 0x85 && (c == 0x85 || Character.isSpaceChar(c));
    }

    /** Decimal digits of any script, and single digits that are raised, lowered, circled or the like. */
    public static boolean isDigit(int c) {
        if (Character.getType(c) != Character.OTHER_NUMBER) {
            return Character.isDigit(c);
        }
        int found = Arrays.binarySearch(DECORATED_DIGITS, c);
        return (found >= 0 ? found : -found - 2) % 2 == 0;
    }

    /** Whether the text has a character, and all of them pass the test. */
    public static boolean consistsOf(String text, IntPredicate test) {
        return !text.isEmpty() && skip(text, 0, test) == text.length();
    }

    public static String stripStart(String text, IntPredicate stripped) {
        return text.substring(skip(text, 0, stripped));
    }

    public static String stripEnd(String text, IntPredicate stripped) {
        return text.substring(0, skipBack(text, text.length(), stripped));
    }

    /**
     * Pads the text to a width. When both sides are padded, an odd character goes where Python's {@code center} puts
     * it.
     */
    public static String pad(String text, int width, Side side, String fill) {
        int length = length(text);
        if (width <= length) {
            return text;
        }
        int missing = width - length;
        int left = switch (side) {
            case LEFT -> missing;
            case RIGHT -> 0;
            case BOTH -> missing / 2 + (missing & width & 1);
        };
        return fill.repeat(left) + text + fill.repeat(missing - left);
    }

    public static String zeroFill(String text, int width) {
        return text.startsWith("-") || text.startsWith("+")
                ? text.charAt(0) + pad(text.substring(1), width - 1, Side.LEFT, "0")
                : pad(text, width, Side.LEFT, "0");
    }

    /** Replaces the first {@code most} occurrences. An empty part occurs around every character. */
    public static String replace(String text, String part, String replacement, int most, long lengthLimit) {
        if (most == Integer.MAX_VALUE && !part.isEmpty() && replacement.length() <= part.length()) {
            return text.replace(part, replacement);
        }
        StringBuilder out = new StringBuilder();
        int copied = 0;
        int found = text.indexOf(part);
        for (int count = 0; found >= 0 && count < most; count++) {
            requireWithinLimit(
                    out.append(text, copied, found).append(replacement).length(), text, lengthLimit);
            copied = found + part.length();
            if (part.isEmpty()) {
                found = found < text.length() ? text.offsetByCodePoints(found, 1) : -1;
            } else {
                found = text.indexOf(part, copied);
            }
        }
        requireWithinLimit(out.append(text, copied, text.length()).length(), text, lengthLimit);
        return out.toString();
    }

    /** Fails the row if the result built so far from {@code text}, of the given length, is longer than the limit. */
    public static void requireWithinLimit(long length, String text, long lengthLimit) {
        if (length > lengthLimit) {
            throw InputBatch.tooLong(text);
        }
    }

    public static String[] split(String text, String separator, int most) {
        int count = 0;
        for (int at = text.indexOf(separator);
                at >= 0 && count < most;
                at = text.indexOf(separator, at + separator.length())) {
            count++;
        }
        String[] parts = new String[count + 1];
        int start = 0;
        for (int i = 0; i < count; i++) {
            int end = text.indexOf(separator, start);
            parts[i] = text.substring(start, end);
            start = end + separator.length();
        }
        parts[count] = text.substring(start);
        return parts;
    }

    public static String[] splitFromEnd(String text, String separator, int most) {
        Deque<String> parts = new ArrayDeque<>();
        int end = text.length();
        int found;
        while (parts.size() < most && (found = text.lastIndexOf(separator, end - separator.length())) >= 0) {
            parts.addFirst(text.substring(found + separator.length(), end));
            end = found;
        }
        parts.addFirst(text.substring(0, end));
        return parts.toArray(String[]::new);
    }

    public static String[] words(String text, int most) {
        List<String> words = new ArrayList<>();
        int start = skip(text, 0, Texts::isSpace);
        while (start < text.length()) {
            int end = words.size() < most ? skip(text, start, c -> !isSpace(c)) : text.length();
            words.add(text.substring(start, end));
            start = skip(text, end, Texts::isSpace);
        }
        return words.toArray(String[]::new);
    }

    public static String[] wordsFromEnd(String text, int most) {
        Deque<String> words = new ArrayDeque<>();
        int end = skipBack(text, text.length(), Texts::isSpace);
        while (end > 0) {
            int start = words.size() < most ? skipBack(text, end, c -> !isSpace(c)) : 0;
            words.addFirst(text.substring(start, end));
            end = skipBack(text, start, Texts::isSpace);
        }
        return words.toArray(String[]::new);
    }

    static String strip(String text) {
        return stripEnd(stripStart(text, Texts::isSpace), Texts::isSpace);
    }

    static int[] codePoints(String text) {
        int[] codePoints = new int[length(text)];
        int at = 0;
        for (int i = 0; i < codePoints.length; i++) {
            codePoints[i] = text.codePointAt(at);
            at += Character.charCount(codePoints[i]);
        }
        return codePoints;
    }

    /** Compares by code points, as Python does. {@code String.compareTo} would sort emoji before U+E000 to U+FFFF. */
    static int compare(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return left.codePointAt(i) - right.codePointAt(i);
            }
        }
        return left.length() - right.length();
    }

    private static int skip(String text, int start, IntPredicate skipped) {
        int at = start;
        while (at < text.length() && skipped.test(text.codePointAt(at))) {
            at += Character.charCount(text.codePointAt(at));
        }
        return at;
    }

    private static int skipBack(String text, int end, IntPredicate skipped) {
        int at = end;
        while (at > 0 && skipped.test(text.codePointBefore(at))) {
            at -= Character.charCount(text.codePointBefore(at));
        }
        return at;
    }

    /** Where padding goes. */
    public enum Side {
        LEFT,
        RIGHT,
        BOTH
    }
}
