package dev.varve.expression.grammar;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The syntax tree. It follows Python's grammar and knows nothing of functions or types. */
public sealed interface Node {
    /** Where a message about this node points. */
    int position();

    /** A name in backticks. */
    record Column(int position, String name) implements Node {}

    /** A {@code String}, {@code BigInteger}, {@code BigDecimal} or {@code Boolean}, or null for {@code None}. */
    record Literal(int position, @Nullable Object value) implements Node {}

    /** A bare word, such as {@code pd}. */
    record Word(int position, String name) implements Node {}

    /** A list or a tuple. */
    record Sequence(int position, List<Node> items) implements Node {}

    record Dictionary(int position, List<Node> keys, List<Node> values) implements Node {}

    record Unary(int position, String operator, Node operand) implements Node {}

    record Binary(int position, String operator, Node left, Node right) implements Node {}

    record Attribute(int position, Node target, String name) implements Node {}

    record Call(int position, Node target, List<Argument> arguments) implements Node {}

    /** {@code target[i]} with one part, or a slice with two or three, where a part left out is {@code None}. */
    record Subscript(int position, Node target, List<Node> parts) implements Node {}

    record Argument(int position, @Nullable String keyword, Node value) {}
}
