package dev.varve.expression.function;

import static dev.varve.expression.function.Parameter.optional;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.regex.Flags;
import dev.varve.expression.regex.Regex;

/** The parameters that the functions with a regular expression share, and what is made of them. */
final class Patterns {
    static final Parameter CASE = optional("case", Kind.TRUTH, true);
    static final Parameter FLAGS = optional("flags", Kind.INTEGER, 0L);

    private Patterns() {}

    /** The regular expression in the argument {@code pat}. */
    static Regex regex(Call call) {
        return regex(call, "pat", call.text("pat"));
    }

    static Regex regex(Call call, String argument, String pattern) {
        return call.prepare(argument, () -> new Regex(pattern, flags(call)));
    }

    static Flags flags(Call call) {
        int flags = call.declares("flags") ? call.integer("flags") : 0;
        return new Flags(call.declares("case") && !call.truth("case") ? flags | Flags.IGNORECASE : flags);
    }
}
