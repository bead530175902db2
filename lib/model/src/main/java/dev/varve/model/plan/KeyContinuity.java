package dev.varve.model.plan;

import dev.varve.expression.Expression;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.value.ValueType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Staging stores a business key as text, so history survives only while the stored keys are keys of the next model too.
 * {@link KeyRespelling} tells whether a source's rows will still get them.
 */
final class KeyContinuity {
    /** A backtick name, a quoted text, or what an expression ignores. */
    private static final Pattern TOKEN =
            Pattern.compile("`([^`]*+)`|(\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+')|\\s++|#[^\\n]*+");

    private KeyContinuity() {}

    /** {@code before} has the old property that each one of {@code next} continues. */
    static boolean same(Entity old, Entity next, Map<String, Property> before) {
        List<@Nullable Property> continued =
                next.keys().stream().map(key -> before.get(key.name())).toList();
        if (!old.keys().equals(continued)) {
            return false;
        }
        Deque<Property> open = new ArrayDeque<>(next.keys());
        Set<String> seen = new HashSet<>();
        while (!open.isEmpty()) {
            Property property = open.pop();
            Property earlier = before.get(property.name());
            if (earlier == null
                    || !keepsText(earlier.type(), property.type())
                    || !sameExpression(earlier.expression(), property.expression(), before)) {
                return false;
            }
            if (property.expression() != null) {
                Expression.compile(property.expression()).inputs().stream()
                        .filter(seen::add)
                        .forEach(name -> open.push(next.property(name).orElseThrow()));
            }
        }
        return true;
    }

    /** Whether only spacing, comments and the names of renamed properties differ. */
    static boolean sameExpression(@Nullable String old, @Nullable String next, Map<String, Property> before) {
        if (old == null || next == null) {
            return old == null && next == null;
        }
        return bare(old, name -> name).equals(bare(next, name -> {
            Property earlier = before.get(name);
            return earlier == null ? "" : earlier.name();
        }));
    }

    /** Whether two expressions over a source's columns differ only in spacing, comments and renamed columns. */
    static boolean sameOverColumns(String old, String next, UnaryOperator<String> formerName) {
        return bare(old, name -> name).equals(bare(next, formerName));
    }

    private static boolean keepsText(ValueType old, ValueType next) {
        return old == next || (old == ValueType.INTEGER && old.widensTo(next));
    }

    private static String bare(String expression, UnaryOperator<String> rename) {
        return TOKEN.matcher(expression)
                .replaceAll(token -> Matcher.quoteReplacement(
                        token.group(1) != null
                                ? "`" + rename.apply(token.group(1)) + "`"
                                : token.group(2) != null ? token.group() : ""));
    }
}
