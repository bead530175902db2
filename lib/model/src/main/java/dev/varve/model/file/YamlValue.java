package dev.varve.model.file;

import dev.varve.model.DatabaseNames;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value in a model file, with its file and line. It is a scalar ({@link #text}), a list ({@link #items}), a mapping
 * ({@link #entries}), or nothing, where all three are null. Every scalar is text; {@link YamlFields} gives it a type.
 */
final class YamlValue {
    final String file;
    final int line;
    final @Nullable String text;
    final @Nullable List<YamlValue> items;
    final @Nullable Map<String, YamlValue> entries;

    /**
     * A scalar as it is written. Unlike {@link #text}, it is also set for a word that YAML reads as null, such as
     * {@code NULL}.
     */
    final @Nullable String literal;

    YamlValue(
            String file,
            int line,
            @Nullable String text,
            @Nullable List<YamlValue> items,
            @Nullable Map<String, YamlValue> entries) {
        this(file, line, text, items, entries, text);
    }

    private YamlValue(
            String file,
            int line,
            @Nullable String text,
            @Nullable List<YamlValue> items,
            @Nullable Map<String, YamlValue> entries,
            @Nullable String literal) {
        this.file = file;
        this.line = line;
        this.text = text;
        this.items = items;
        this.entries = entries;
        this.literal = literal;
    }

    static YamlValue nothing(String file, int line) {
        return new YamlValue(file, line, null, null, null);
    }

    static YamlValue nothing(String file, int line, String literal) {
        return new YamlValue(file, line, null, null, null, literal.isEmpty() ? null : literal);
    }

    boolean isNothing() {
        return text == null && items == null && entries == null;
    }

    String place() {
        return file + ":" + line;
    }

    String shape() {
        if (text != null) {
            return "a single value";
        }
        return items != null ? "a list" : entries != null ? "a mapping" : "empty";
    }

    /** Follows a path of keys and list indexes as far as it exists, and returns the value at which it stops. */
    YamlValue find(List<String> path) {
        YamlValue child = path.isEmpty() ? null : child(path.get(0));
        return child == null ? this : child.find(path.subList(1, path.size()));
    }

    private @Nullable YamlValue child(String step) {
        if (entries != null) {
            return DatabaseNames.matches(step, entries.keySet()).stream()
                    .findFirst()
                    .map(entries::get)
                    .orElse(null);
        }
        if (items != null && step.matches("[0-9]{1,9}") && Integer.parseInt(step) < items.size()) {
            return items.get(Integer.parseInt(step));
        }
        return null;
    }
}
