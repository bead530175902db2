package dev.varve.expression.function;

import static dev.varve.expression.function.Parameter.optional;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.regex.Regex;
import dev.varve.expression.regex.RegexFlags;

/**
 * The parameters that all functions with a regular expression share, and the compiling of their arguments to a
 * {@link Regex}.
 */
final class RegexArguments {
    static final Parameter CASE = optional("case", Kind.TRUTH, true);
    static final Parameter FLAGS = optional("flags", Kind.INTEGER, 0L);

    private RegexArguments() {}

    /** The regular expression in the argument {@code pat}. */
    static Regex regex(FunctionCall call) {
        return regex(call, "pat", call.text("pat"));
    }

    static Regex regex(FunctionCall call, String argument, String pattern) {
        return call.prepare(argument, () -> new Regex(pattern, flags(call)));
    }

    static RegexFlags flags(FunctionCall call) {
        int flags = call.declares("flags") ? call.integer("flags") : 0;
        return new RegexFlags(call.declares("case") && !call.truth("case") ? flags | RegexFlags.IGNORECASE : flags);
    }
}
