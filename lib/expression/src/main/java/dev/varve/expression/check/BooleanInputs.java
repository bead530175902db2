package dev.varve.expression.check;

import dev.varve.expression.grammar.Node;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Rewrites a syntax tree so that inputs which are boolean properties behave like booleans.
 *
 * <p>Such an input holds the text {@code true} or {@code false}, and {@code .astype('bool')} would make both true, as
 * it does any text that is not empty. After the rewrite, the input reads as {@code True} or {@code False}, equals
 * either spelling in a comparison or a lookup, and counts as 1 or 0 where a number is needed.
 */
public record BooleanInputs(Set<String> names) {
    /** The functions whose first argument holds values that are compared with the input, or take its place. */
    private static final Set<String> MATCHING = Set.of("isin", "map", "replace", "fillna");

    public Node rewrite(Node node) {
        if (node instanceof Node.Column column && names.contains(column.name())) {
            return mapped(column, "true", "True", "false", "False");
        }
        if (node instanceof Node.Unary unary) {
            return new Node.Unary(unary.position(), unary.operator(), rewrite(unary.operand()));
        }
        if (node instanceof Node.Binary binary) {
            return new Node.Binary(
                    binary.position(),
                    binary.operator(),
                    operand(binary.left(), binary.operator(), binary.right()),
                    operand(binary.right(), binary.operator(), binary.left()));
        }
        if (node instanceof Node.Attribute attribute) {
            return new Node.Attribute(attribute.position(), rewrite(attribute.target()), attribute.name());
        }
        if (node instanceof Node.Subscript subscript) {
            return new Node.Subscript(subscript.position(), rewrite(subscript.target()), subscript.parts());
        }
        return node instanceof Node.Call call ? call(call) : node;
    }

    private Node operand(Node side, String operator, Node other) {
        boolean equality = operator.equals("==") || operator.equals("!=");
        if (equality && isBoolean(other)) {
            return rewrite(respelled(side));
        }
        boolean number = equality
                ? other instanceof Node.Literal literal && literal.value() instanceof Number
                : operator.equals("*") || operator.equals("-");
        return number && isBoolean(side) ? asNumber(side) : rewrite(side);
    }

    private Node call(Node.Call call) {
        Node target = rewrite(call.target());
        List<Node.Argument> arguments = call.arguments().stream()
                .map(argument -> with(argument, rewrite(argument.value())))
                .toList();
        if (call.target() instanceof Node.Attribute method && isBoolean(method.target()) && !arguments.isEmpty()) {
            Node.Argument first = arguments.get(0);
            if (MATCHING.contains(method.name())) {
                arguments = Stream.concat(
                                Stream.of(with(first, respelled(first.value()))),
                                arguments.stream().skip(1))
                        .toList();
            } else if (method.name().equals("astype") && !isTextType(first.value())) {
                target = new Node.Attribute(method.position(), asNumber(method.target()), method.name());
            }
        }
        return new Node.Call(call.position(), target, arguments);
    }

    private boolean isBoolean(Node node) {
        return node instanceof Node.Column column
                ? names.contains(column.name())
                : node instanceof Node.Call call
                        && call.target() instanceof Node.Attribute method
                        && method.name().equals("fillna")
                        && isBoolean(method.target());
    }

    private static boolean isTextType(Node type) {
        Object name = type instanceof Node.Word word
                ? word.name()
                : type instanceof Node.Literal literal ? literal.value() : null;
        return String.valueOf(name).startsWith("str");
    }

    private static Node respelled(Node node) {
        if (node instanceof Node.Sequence sequence) {
            return new Node.Sequence(sequence.position(), respelled(sequence.items()));
        }
        if (node instanceof Node.Dictionary dictionary) {
            return new Node.Dictionary(dictionary.position(), respelled(dictionary.keys()), dictionary.values());
        }
        String word = node instanceof Node.Literal literal ? String.valueOf(literal.value()) : "";
        if (word.equalsIgnoreCase("true")) {
            return new Node.Literal(node.position(), "True");
        }
        return word.equalsIgnoreCase("false") ? new Node.Literal(node.position(), "False") : node;
    }

    private static List<Node> respelled(List<Node> nodes) {
        return nodes.stream().map(BooleanInputs::respelled).toList();
    }

    private Node asNumber(Node truth) {
        return mapped(rewrite(truth), "True", BigInteger.ONE, "False", BigInteger.ZERO);
    }

    private static Node mapped(Node input, String yes, Object ifYes, String no, Object ifNo) {
        int at = input.position();
        Node table = new Node.Dictionary(
                at,
                List.of(new Node.Literal(at, yes), new Node.Literal(at, no)),
                List.of(new Node.Literal(at, ifYes), new Node.Literal(at, ifNo)));
        return new Node.Call(at, new Node.Attribute(at, input, "map"), List.of(new Node.Argument(at, null, table)));
    }

    private static Node.Argument with(Node.Argument argument, Node value) {
        return new Node.Argument(argument.position(), argument.keyword(), value);
    }
}
