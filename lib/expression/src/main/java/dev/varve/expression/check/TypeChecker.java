package dev.varve.expression.check;

import dev.varve.expression.function.FunctionCall;
import dev.varve.expression.function.FunctionCatalog;
import dev.varve.expression.function.FunctionDefinition;
import dev.varve.expression.function.Operators;
import dev.varve.expression.function.Receiver;
import dev.varve.expression.function.Type;
import dev.varve.expression.function.TypedKernel;
import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.grammar.Node;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves a syntax tree's names, checks its types and arguments, and compiles it to one kernel. */
public final class TypeChecker {
    private static final Set<String> ACCESSORS = Set.of("str", "dt");
    private static final Set<String> CLOCK_READERS = Set.of("now", "today", "utcnow");
    /**
     * Functions that return one of their input values, or nearly, so that joined text is still joined text after them.
     */
    private static final Set<String> PASS_VALUES_ON =
            Set.of("fillna", "where", "mask", "replace", "round", "abs", "clip");

    private final List<Node.Column> inputs = new ArrayList<>();
    /** For each compiled part whose value comes from a {@code +} that joins text, that {@code +}. */
    private final IdentityHashMap<TypedKernel, Node.Binary> joins = new IdentityHashMap<>();

    private int columnReads;

    private TypeChecker() {}

    /**
     * Checks and compiles the tree.
     *
     * @throws CompileException at the first mistake
     */
    public static CheckedExpression check(Node tree) {
        TypeChecker checker = new TypeChecker();
        TypedKernel typed = checker.compile(tree);
        return new CheckedExpression(
                typed.type(), typed.kernel(), List.copyOf(checker.inputs), checker.joins.get(typed));
    }

    private TypedKernel compile(Node node) {
        if (Constants.isSingle(node)) {
            return TypedKernel.constant(Constants.value(node));
        }
        if (node instanceof Node.Column column) {
            return column(column);
        }
        if (node instanceof Node.Unary unary) {
            TypedKernel operand = compile(unary.operand());
            return inheritTextJoin(Operators.unary(unary.position(), unary.operator(), operand), operand);
        }
        if (node instanceof Node.Binary binary) {
            return binary(binary);
        }
        if (node instanceof Node.Attribute attribute) {
            return function(attribute, null);
        }
        if (node instanceof Node.Call call) {
            return call(call);
        }
        if (node instanceof Node.Subscript subscript) {
            return subscript(subscript);
        }
        if (node instanceof Node.Word word) {
            throw Constants.unknown(word);
        }
        throw new CompileException(
                node.position(), "A list or a dictionary can only be an argument, as of .isin or .map.");
    }

    private TypedKernel column(Node.Column column) {
        columnReads++;
        int known = inputs.stream().map(Node.Column::name).toList().indexOf(column.name());
        int index = known < 0 ? inputs.size() : known;
        if (known < 0) {
            inputs.add(column);
        }
        return new TypedKernel(Type.TEXT, batch -> batch.input(index));
    }

    private TypedKernel binary(Node.Binary binary) {
        TypedKernel left = compile(binary.left());
        TypedKernel right = compile(binary.right());
        TypedKernel result = inheritTextJoin(
                inheritTextJoin(Operators.binary(binary.position(), binary.operator(), left, right), left), right);
        if (result.type().mayBeText()) {
            joins.putIfAbsent(result, binary);
        }
        return result;
    }

    private TypedKernel call(Node.Call call) {
        if (call.target() instanceof Node.Attribute attribute) {
            return function(attribute, call.arguments());
        }
        Type type = compile(call.target()).type();
        throw new CompileException(
                call.position(), "This is " + type.phrase() + ", not a function. Is a dot or an operator missing?");
    }

    private TypedKernel subscript(Node.Subscript subscript) {
        int position = subscript.position();
        List<Node> parts = subscript.parts();
        if (subscript.target() instanceof Node.Attribute accessor
                && accessor.name().equals("str")) {
            return function(
                    new Node.Attribute(position, accessor, parts.size() == 1 ? "get" : "slice"),
                    parts.stream()
                            .map(part -> new Node.Argument(part.position(), null, part))
                            .toList());
        }
        if (parts.size() == 1
                && subscript.target() instanceof Node.Call call
                && call.target() instanceof Node.Attribute method
                && method.name().equals("extract")) {
            // In pandas this picks a column of the table that extract gives.
            List<Node.Argument> arguments = new ArrayList<>(call.arguments());
            arguments.add(new Node.Argument(parts.get(0).position(), "group", parts.get(0)));
            return function(method, arguments);
        }
        throw new CompileException(
                position,
                compile(subscript.target()).type() == Type.LIST
                        ? "Brackets can't follow a list directly. Write .str[0] for an item, or .str.slice(...) for several."
                        : "Brackets can't follow a value directly. Write .str.slice(stop=4) for a part of a text, or .str[0] for one character.");
    }

    /** Compiles a function call. {@code written} is null for a name without parentheses, such as {@code .dt.year}. */
    private TypedKernel function(Node.Attribute attribute, @Nullable List<Node.Argument> written) {
        if (CLOCK_READERS.contains(attribute.name())) {
            throw new CompileException(
                    attribute.position(),
                    "An expression has no clock, since a row must give the same result whenever it is read."
                            + " Use a column, or a fixed time such as pd.Timestamp('2026-01-01').");
        }
        String prefix = "";
        TypedKernel receiver = null;
        if (attribute.target() instanceof Node.Word module && module.name().equals("pd")) {
            prefix = "pd.";
        } else if (attribute.target() instanceof Node.Attribute accessor && ACCESSORS.contains(accessor.name())) {
            prefix = accessor.name() + ".";
            receiver = compile(accessor.target());
        } else {
            int reads = columnReads;
            receiver = compile(attribute.target());
            // In pandas a fixed time or duration has its functions without the accessor: pd.Timestamp(...).year.
            boolean fixed = reads == columnReads && Receiver.TIMESTAMP_OR_DURATION.accepts(receiver.type());
            prefix = fixed && FunctionCatalog.find("dt." + attribute.name()).isPresent() ? "dt." : "";
        }
        FunctionDefinition function = FunctionResolver.resolve(prefix, attribute);
        Map<String, FunctionCall.Argument> arguments =
                ArgumentMatcher.match(function, attribute.position(), written, this::compile);
        if (receiver == null) {
            String name = Objects.requireNonNull(function.parameters()).get(0).name();
            Object first = Objects.requireNonNull(arguments.get(name)).value();
            receiver = first instanceof TypedKernel typed ? typed : TypedKernel.constant(first);
        }
        FunctionResolver.requireReceiver(function, receiver.type(), attribute.position());
        TypedKernel result = function.binder().apply(new FunctionCall(attribute.position(), receiver, arguments));
        if (PASS_VALUES_ON.contains(function.name())) {
            result = inheritTextJoin(result, receiver);
            for (FunctionCall.Argument argument : arguments.values()) {
                result = argument.value() instanceof TypedKernel typed ? inheritTextJoin(result, typed) : result;
            }
        }
        return result;
    }

    /** Returns {@code result}, after noting that it comes from joined text if the operand does. */
    private TypedKernel inheritTextJoin(TypedKernel result, TypedKernel operand) {
        Node.Binary join = joins.get(operand);
        if (join != null && result.type() != Type.TRUTH) {
            joins.putIfAbsent(result, join);
        }
        return result;
    }
}
