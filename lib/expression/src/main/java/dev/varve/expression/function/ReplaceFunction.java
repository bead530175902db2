package dev.varve.expression.function;

import dev.varve.expression.kernel.Conditionals;
import dev.varve.expression.kernel.ConstantMap;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.regex.Regex;
import dev.varve.expression.regex.Replacement;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compiles {@code replace}, which exchanges whole values, unlike {@code str.replace}. */
final class ReplaceFunction {
    private ReplaceFunction() {}

    static TypedKernel replace(FunctionCall call) {
        Map<?, ?> pairs = pairs(call);
        Type type = pairs.values().stream()
                .map(value -> Type.of(call.asReceiverType(value)))
                .reduce(call.receiver().type(), Type::or);
        if (call.truth("regex")) {
            return new TypedKernel(type, byPattern(call, pairs));
        }
        ConstantMap lookup = new ConstantMap();
        pairs.forEach((old, value) -> lookup.put(call.asReceiverType(old), call.asReceiverType(value)));
        Object forNull = Conditionals.inPlaceOf(type == Type.NUMBER ? BigDecimal.ZERO : null, lookup.get(null, null));
        return new TypedKernel(
                type,
                call.receiver()
                        .kernel()
                        .map(value -> Conditionals.inPlaceOf(value, lookup.get(value, value)), forNull));
    }

    private static Kernel byPattern(FunctionCall call, Map<?, ?> pairs) {
        if (call.receiver().type() != Type.TEXT) {
            throw call.mistake("regex", "A regular expression needs text. Write .astype('str') before it.");
        }
        List<Rule> rules = new ArrayList<>();
        pairs.forEach((old, value) -> {
            if (!(old instanceof String pattern)) {
                throw call.mistake(
                        "to_replace", "With regex=True, each old value must be a regular expression in quotes.");
            }
            Regex regex = RegexArguments.regex(call, "to_replace", pattern);
            rules.add(new Rule(
                    regex,
                    value instanceof String text
                            ? call.prepare("value", () -> Replacement.parse(text, regex))
                            : value));
        });
        return call.receiver().kernel().grow((original, lengthLimit) -> {
            // As in pandas, a rule applies if it matches the original text, but it then works on the previous rule's
            // result.
            Object value = original;
            for (Rule rule : rules) {
                if (value instanceof String text && rule.regex().occursIn(original)) {
                    value = rule.apply(text, lengthLimit);
                }
            }
            return value;
        });
    }

    private static Map<?, ?> pairs(FunctionCall call) {
        if (call.value("to_replace") instanceof Map<?, ?> pairs) {
            if (call.value("value") != null) {
                throw call.mistake("value", "The dictionary already holds the new values. Leave this argument out.");
            }
            return pairs;
        }
        if (!call.isGiven("value") || call.value("value") instanceof Map) {
            throw call.mistake("value", "replace needs the new value too, as in .replace('old', 'new').");
        }
        List<?> olds = call.items("to_replace");
        List<?> news = call.value("value") instanceof List<?> list
                ? list
                : Collections.nCopies(olds.size(), call.value("value"));
        if (news.size() != olds.size()) {
            throw call.mistake("value", "There must be as many new values as old ones: " + olds.size() + ".");
        }
        Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
        for (int i = 0; i < olds.size(); i++) {
            pairs.put(olds.get(i), news.get(i));
        }
        return pairs;
    }

    /**
     * One pattern and its new value. A new value that is text replaces each match; any other replaces the whole text.
     */
    private record Rule(Regex regex, @Nullable Object value) {
        @Nullable
        Object apply(String text, long lengthLimit) {
            if (value instanceof Replacement replacement) {
                return regex.replace(text, replacement, Integer.MAX_VALUE, lengthLimit);
            }
            return regex.occursIn(text) ? value : text;
        }
    }
}
