package dev.varve.expression.kernel;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Python's slices and indexes, of a text by code points or of a list. A negative position counts from the end. */
public record Slice(@Nullable Integer start, @Nullable Integer stop, int step) {
    public Object of(Object value) {
        if (value instanceof String[] items) {
            String[] picked = new String[count(items.length)];
            Arrays.setAll(picked, i -> items[first(items.length) + i * step]);
            return picked;
        }
        String text = PythonValues.text(value);
        int length = Texts.length(text);
        int first = first(length);
        int count = count(length);
        if (step == 1 && length == text.length()) {
            return text.substring(first, first + count);
        }
        int[] codePoints = Texts.codePoints(text);
        StringBuilder picked = new StringBuilder(count);
        for (int i = 0; i < count; i++) {
            picked.appendCodePoint(codePoints[first + i * step]);
        }
        return picked.toString();
    }

    /** One item or character, or null where there is none. */
    public static @Nullable String item(Object value, int index) {
        int length = length(value);
        int position = index < 0 ? index + length : index;
        if (position < 0 || position >= length) {
            return null;
        }
        if (value instanceof String[] items) {
            return items[position];
        }
        String text = PythonValues.text(value);
        return Character.toString(text.codePointAt(text.offsetByCodePoints(0, position)));
    }

    public static int length(Object value) {
        return value instanceof String[] items ? items.length : Texts.length(PythonValues.text(value));
    }

    /** The position of the first occurrence of a part within this slice of a text, or -1. */
    public long find(String text, String part) {
        int length = Texts.length(text);
        if (start != null && start > length) {
            return -1;
        }
        int found = text.indexOf(part, text.offsetByCodePoints(0, first(length)));
        if (found < 0) {
            return -1;
        }
        int position = text.codePointCount(0, found);
        return position + Texts.length(part) <= end(length) ? position : -1;
    }

    private int first(int length) {
        return start != null ? clamp(start, length) : step > 0 ? 0 : length - 1;
    }

    private int end(int length) {
        return stop != null ? clamp(stop, length) : step > 0 ? length : -1;
    }

    private int count(int length) {
        int distance = (end(length) - first(length)) * Integer.signum(step);
        return distance <= 0 ? 0 : (distance - 1) / Math.abs(step) + 1;
    }

    private int clamp(int index, int length) {
        int lowest = step > 0 ? 0 : -1;
        return Math.max(lowest, Math.min(index < 0 ? index + length : index, length + lowest));
    }
}
