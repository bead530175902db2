package dev.varve.expression.function;

import dev.varve.expression.kernel.PythonValues;
import org.jspecify.annotations.Nullable;

/**
 * A function's parameter.
 *
 * @param defaultValue the default of an optional parameter. If it is null, the parameter also accepts {@code None}.
 */
public record Parameter(
        String name, Kind kind, boolean required, @Nullable Object defaultValue) {
    static Parameter required(String name, Kind kind) {
        return new Parameter(name, kind, true, null);
    }

    static Parameter optional(String name, Kind kind, @Nullable Object defaultValue) {
        return new Parameter(name, kind, false, defaultValue);
    }

    /** The parameter as a signature shows it: {@code width} or {@code side='left'}. */
    String declaration() {
        if (required) {
            return name;
        }
        String shown = defaultValue == null
                ? "None"
                : defaultValue instanceof String ? PythonValues.quoted(defaultValue) : PythonValues.text(defaultValue);
        return name + "=" + shown;
    }

    /**
     * What an argument may be. A {@code VALUE} or a {@code CONDITION} may be computed for each row; all others are
     * constants.
     */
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
