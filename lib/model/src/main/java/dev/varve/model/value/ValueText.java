package dev.varve.model.value;

import org.jspecify.annotations.Nullable;

/** A value is its type's canonical text, null, or {@link #UNSTATED}. So equal values are equal strings. */
public final class ValueText {
    /** What a source did not say. No value can be this, since text that holds NUL is refused. */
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

    /** For messages and rejects: the text with whatever PostgreSQL can't store replaced. */
    public static String storable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints()
                .forEach(c -> safe.appendCodePoint(c == 0 || Character.getType(c) == Character.SURROGATE ? 0xFFFD : c));
        return safe.toString();
    }
}
