package dev.varve.expression.function;

import dev.varve.expression.kernel.PythonValues;
import org.jspecify.annotations.Nullable;

/** A function's parameter. One that is optional accepts {@code None} where that is its default. */
public record Parameter(
        String name, Kind kind, boolean required, @Nullable Object fallback) {
    static Parameter required(String name, Kind kind) {
        return new Parameter(name, kind, true, null);
    }

    static Parameter optional(String name, Kind kind, @Nullable Object fallback) {
        return new Parameter(name, kind, false, fallback);
    }

    /** As a signature shows it. */
    String declaration() {
        if (required) {
            return name;
        }
        String shown = fallback == null
                ? "None"
                : fallback instanceof String ? PythonValues.quoted(fallback) : PythonValues.text(fallback);
        return name + "=" + shown;
    }

    /** What an argument may be. Only the last two may differ from row to row. */
    public enum Kind {
        TEXT("text in quotes"),
        TEXTS("text in quotes, or several in parentheses"),
        INTEGER("an integer"),
        TRUTH("True or False"),
        LIST("a list, such as ['a', 'b']"),
        DICTIONARY("a dictionary, such as {'a': 'b'}"),
        CONSTANT("a fixed value"),
        VALUE("a value"),
        CONDITION("a condition, such as `a` > 0");

        private final String phrase;

        Kind(String phrase) {
            this.phrase = phrase;
        }

        public String phrase() {
            return phrase;
        }
    }
}
