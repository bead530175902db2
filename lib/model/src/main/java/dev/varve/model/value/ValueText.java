package dev.varve.model.value;

import org.jspecify.annotations.Nullable;

/**
 * Helpers for property values, which are held as strings throughout Varve. A value is the canonical text of its
 * {@link ValueType}, null, or {@link #UNSTATED}. So two values are equal exactly when their strings are.
 */
public final class ValueText {
    /**
     * Marks a value that the source did not give, as opposed to one that it gave as null. No real value can equal it,
     * since text that holds NUL is refused.
     */
    public static final String UNSTATED = "\0";

    private ValueText() {}

    public static boolean stated(@Nullable String value) {
        return value == null || value.length() != 1 || value.charAt(0) != 0;
    }

    /** Roughly the memory that a value takes. */
    public static long bytes(@Nullable String value) {
        return value == null ? 0 : 48L + value.length();
    }

    /** Roughly the memory that a row's values take. */
    public static long bytes(@Nullable String[] values) {
        long bytes = 16 + 4L * values.length;
        for (String value : values) {
            bytes += bytes(value);
        }
        return bytes;
    }

    /**
     * Replaces NUL and unpaired surrogates, which PostgreSQL can't store, with U+FFFD. For messages and rejects only.
     */
    public static String storable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints()
                .forEach(c -> safe.appendCodePoint(c == 0 || Character.getType(c) == Character.SURROGATE ? 0xFFFD : c));
        return safe.toString();
    }
}
