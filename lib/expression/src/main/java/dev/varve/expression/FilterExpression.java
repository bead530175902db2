package dev.varve.expression;

import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.grammar.Node;
import dev.varve.expression.grammar.Parser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An import's {@code where}: a condition over source columns. Their types are not declared, so they are text, as in any
 * expression. The exception is a column that the condition treats as a boolean, as in {@code `active` == True}: it is
 * read as a boolean property would be, whether its source spells it {@code true}, {@code TRUE} or {@code 1}.
 *
 * @param inputs the columns that it reads, in order of appearance
 * @param booleans those of them that are read as booleans
 * @param doubts a sentence for each part that is valid, but seems to treat numbers as text by mistake
 */
public record FilterExpression(List<String> inputs, Set<String> booleans, List<String> doubts) {
    private static final Set<String> EQUALITY = Set.of("==", "!=");
    private static final Set<String> ORDER = Set.of("<", "<=", ">", ">=");
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");

    /**
     * Checks a filter.
     *
     * @throws ExpressionException if it has a mistake, or is no condition
     */
    public static FilterExpression compile(String text) {
        Set<String> booleans = new HashSet<>();
        List<String> doubts = new ArrayList<>();
        try {
            Node tree = Parser.parse(text);
            requireCondition(tree);
            inspect(tree, booleans, doubts);
        } catch (CompileException mistake) {
            throw new ExpressionException(text, mistake);
        }

        Expression expression = Expression.compileWithBooleans(text, booleans);
        if (!expression.givesTruth()) {
            throw new ExpressionException(
                    text,
                    new CompileException(
                            text.length() - text.stripLeading().length(),
                            "A filter must give True or False, and this doesn't. Compare it, as in `status` != 'closed',"
                                    + " or use a test such as .notna()."));
        }
        return new FilterExpression(expression.inputs(), Set.copyOf(booleans), List.copyOf(doubts));
    }

    private static void inspect(Node node, Set<String> booleans, List<String> doubts) {
        if (node instanceof Node.Unary unary) {
            if (unary.operator().equals("~")) {
                requireCondition(unary.operand());
            }
            inspect(unary.operand(), booleans, doubts);
        } else if (node instanceof Node.Binary binary) {
            inspectOperand(binary.left(), binary.operator(), binary.right(), booleans, doubts);
            inspectOperand(binary.right(), binary.operator(), binary.left(), booleans, doubts);
            if (ORDER.contains(binary.operator())
                    && binary.left() instanceof Node.Column left
                    && binary.right() instanceof Node.Column right) {
                doubts.add(
                        "`%s` and `%s` are compared as text, by which '10' is less than '9'. If they are numbers, write `%1$s`.astype('float')."
                                .formatted(left.name(), right.name()));
            }
        } else if (node instanceof Node.Call call) {
            if (call.target() instanceof Node.Attribute method && takesBoolean(method.name(), call.arguments())) {
                addColumn(method.target(), booleans);
            }
            inspect(call.target(), booleans, doubts);
            call.arguments().forEach(argument -> inspect(argument.value(), booleans, doubts));
        } else if (node instanceof Node.Attribute attribute) {
            inspect(attribute.target(), booleans, doubts);
        } else if (node instanceof Node.Subscript subscript) {
            inspect(subscript.target(), booleans, doubts);
        }
    }

    private static void inspectOperand(
            Node side, String operator, Node other, Set<String> booleans, List<String> doubts) {
        boolean equality = EQUALITY.contains(operator);
        if (equality && valueOf(other) instanceof Boolean) {
            addColumn(side, booleans);
        } else if (ORDER.contains(operator)
                && side instanceof Node.Column column
                && valueOf(other) instanceof String text
                && NUMBER.matcher(text).matches()) {
            doubts.add(
                    "`%s` is compared with the text '%s', by which '10' is less than '9'. For a number, leave out the quotes."
                            .formatted(column.name(), text));
        } else if ((equality || ORDER.contains(operator))
                && valueOf(other) instanceof Number
                && side instanceof Node.Binary sum
                && sum.operator().equals("+")
                && (sum.left() instanceof Node.Column || sum.right() instanceof Node.Column)) {
            doubts.add(
                    "+ joins a column as text, so that 1 and 2 give 12. For a sum, give each column .astype('float').");
        } else if ((operator.equals("&") || operator.equals("|")) && !isValue(other)) {
            // Beside a fixed value, the column belongs to a comparison that lacks its parentheses.
            requireCondition(side);
        }
        inspect(side, booleans, doubts);
    }

    /** Whether a method with those arguments shows that it is called on a boolean. */
    private static boolean takesBoolean(String method, List<Node.Argument> arguments) {
        Node first = arguments.isEmpty() ? null : arguments.get(0).value();
        return switch (method) {
            case "astype" -> "bool".equals(first instanceof Node.Word word ? word.name() : valueOf(first));
            case "fillna" -> valueOf(first) instanceof Boolean;
            case "isin" ->
                first instanceof Node.Sequence list
                        && list.items().stream().anyMatch(item -> valueOf(item) instanceof Boolean);
            default -> false;
        };
    }

    private static void requireCondition(Node node) {
        if (node instanceof Node.Column column) {
            throw new CompileException(
                    column.position(),
                    "A filter must give True or False, but `%1$s` is a column. Compare it, as in `%1$s` != 'x'. If it is a boolean, write (`%1$s` == True), or (`%1$s` != True) for false or null."
                            .formatted(column.name()));
        }
    }

    private static void addColumn(Node node, Set<String> names) {
        if (node instanceof Node.Column column) {
            names.add(column.name());
        }
    }

    private static boolean isValue(Node node) {
        return node instanceof Node.Literal;
    }

    private static @Nullable Object valueOf(@Nullable Node node) {
        return node instanceof Node.Literal literal ? literal.value() : null;
    }
}
