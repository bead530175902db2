package dev.varve.expression.check;

import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.grammar.Node;
import dev.varve.expression.kernel.Arithmetic;
import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.Numbers;
import dev.varve.expression.regex.RegexFlags;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the parts of a syntax tree that are the same for every row: literals, and a few Python names such as
 * {@code pd.NA}.
 */
final class Constants {
    private static final Set<String> MISSING = Set.of("pd.NA", "pd.NaT", "np.nan");
    private static final Set<String> TYPES = Set.of("str", "int", "float", "bool");
    private static final Map<String, Integer> FLAGS = Map.of(
            "re.I",
            RegexFlags.IGNORECASE,
            "re.IGNORECASE",
            RegexFlags.IGNORECASE,
            "re.M",
            RegexFlags.MULTILINE,
            "re.MULTILINE",
            RegexFlags.MULTILINE,
            "re.S",
            RegexFlags.DOTALL,
            "re.DOTALL",
            RegexFlags.DOTALL,
            "re.X",
            RegexFlags.VERBOSE,
            "re.VERBOSE",
            RegexFlags.VERBOSE,
            "re.A",
            RegexFlags.ASCII,
            "re.ASCII",
            RegexFlags.ASCII);

    private Constants() {}

    /** Whether the node is a single constant value, as opposed to a list, a type or a flag. */
    static boolean isSingle(Node node) {
        return node instanceof Node.Literal || isNegativeNumber(node) || MISSING.contains(name(node));
    }

    /**
     * Whether the node is a constant argument: a single value, a list, a dictionary, a type or regular expression
     * flags.
     */
    static boolean isConstant(Node node) {
        return isSingle(node)
                || node instanceof Node.Sequence
                || node instanceof Node.Dictionary
                || TYPES.contains(name(node))
                || isFlags(node);
    }

    static @Nullable Object value(Node node) {
        if (node instanceof Node.Sequence sequence) {
            return sequence.items().stream().map(Constants::item).toList();
        }
        if (node instanceof Node.Dictionary dictionary) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (int i = 0; i < dictionary.keys().size(); i++) {
                entries.put(
                        item(dictionary.keys().get(i)), item(dictionary.values().get(i)));
            }
            return entries;
        }
        if (isFlags(node)) {
            return flags(node);
        }
        return TYPES.contains(name(node)) ? name(node) : item(node);
    }

    static CompileException unknown(Node.Word word) {
        String name = word.name();
        String remedy = switch (name.toLowerCase(Locale.ROOT)) {
            case "true" -> "Write True.";
            case "false" -> "Write False.";
            case "none", "null", "nan" -> "Write None.";
            case "pd", "to_datetime" -> "Write pd.to_datetime(...).";
            case "timedelta" -> "Write pd.Timedelta(days=1).";
            case "np" -> "Functions follow their value, as in `a`.where(`a` > 0, 0).";
            case "str", "int", "float", "bool" -> "To convert a value, write .astype('" + name + "') after it.";
            default ->
                "A property or column goes in backticks (`" + name
                        + "`), text in quotes, and a function after its value, as in `name`.str.upper().";
        };
        return new CompileException(word.position(), "The word '" + name + "' has no meaning here. " + remedy);
    }

    private static @Nullable Object item(Node node) {
        if (node instanceof Node.Word word) {
            throw unknown(word);
        }
        if (!isSingle(node)) {
            throw new CompileException(
                    node.position(), "A list or a dictionary can hold only fixed values, such as 'a', 5 or None.");
        }
        if (node instanceof Node.Unary minus) {
            return Arithmetic.negate((Number) Objects.requireNonNull(item(minus.operand())));
        }
        Object value = node instanceof Node.Literal literal ? literal.value() : null;
        try {
            if (value instanceof BigDecimal decimal) {
                return Numbers.bounded(decimal);
            }
            return value instanceof BigInteger integer ? Numbers.integer(integer) : value;
        } catch (EvaluationFailure failure) {
            throw new CompileException(node.position(), failure.sentence());
        }
    }

    private static boolean isNegativeNumber(Node node) {
        return node instanceof Node.Unary unary
                && unary.operator().equals("-")
                && unary.operand() instanceof Node.Literal literal
                && literal.value() instanceof Number;
    }

    private static boolean isFlags(Node node) {
        return node instanceof Node.Binary either
                ? either.operator().equals("|") && isFlags(either.right()) && isFlags(either.left())
                : name(node).startsWith("re.");
    }

    private static long flags(Node node) {
        if (node instanceof Node.Binary either) {
            return flags(either.left()) | flags(either.right());
        }
        Integer flag = FLAGS.get(name(node));
        if (flag == null) {
            throw new CompileException(
                    node.position(),
                    "There is no flag '" + name(node)
                            + "'. The flags are re.IGNORECASE, re.MULTILINE, re.DOTALL, re.VERBOSE and re.ASCII.");
        }
        return flag;
    }

    /** The node's bare or dotted name, such as {@code int} or {@code pd.NA}; empty for any other kind of node. */
    private static String name(Node node) {
        if (node instanceof Node.Attribute attribute && attribute.target() instanceof Node.Word module) {
            return module.name() + "." + attribute.name();
        }
        return node instanceof Node.Word word ? word.name() : "";
    }
}
