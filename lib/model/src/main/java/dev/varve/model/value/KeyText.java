package dev.varve.model.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** Encodes the parts of a business key as the one text that staging stores, and decodes it again. */
public final class KeyText {
    /** The longest key in bytes, which is well below the limit of an entry in a PostgreSQL index. */
    public static final int MOST_BYTES = 2000;

    private KeyText() {}

    /**
     * A key of one part is that part, unchanged. Several parts are joined with {@code |}, and a backslash is put before
     * each {@code |} or backslash within a part.
     */
    public static String join(List<String> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        List<String> escaped = new ArrayList<>(parts.size());
        for (String part : parts) {
            escaped.add(part.replace("\\", "\\\\").replace("|", "\\|"));
        }
        return String.join("|", escaped);
    }

    /** The inverse of {@link #join}, for a key of {@code count} parts. */
    public static List<String> split(String key, int count) {
        if (count == 1) {
            return List.of(key);
        }
        List<String> parts = new ArrayList<>(count);
        StringBuilder part = new StringBuilder();
        for (int i = 0; i < key.length(); i++) {
            char c = key.charAt(i);
            if (c == '|') {
                parts.add(part.toString());
                part.setLength(0);
            } else {
                part.append(c == '\\' && i + 1 < key.length() ? key.charAt(++i) : c);
            }
        }
        parts.add(part.toString());
        return parts;
    }

    public static boolean fits(String key) {
        return key.length() <= MOST_BYTES / 3 || key.getBytes(UTF_8).length <= MOST_BYTES;
    }
}
