package dev.varve.expression.check;

import dev.varve.expression.function.FunctionCall;
import dev.varve.expression.function.FunctionDefinition;
import dev.varve.expression.function.Parameter;
import dev.varve.expression.function.Type;
import dev.varve.expression.function.TypedKernel;
import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.grammar.Node;
import dev.varve.expression.text.Suggestions;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matches the arguments of a call to a function's parameters, as Python does, and checks their types. */
final class ArgumentMatcher {
    private final FunctionDefinition function;
    private final List<Parameter> parameters;
    private final Function<Node, TypedKernel> checker;

    private ArgumentMatcher(
            FunctionDefinition function, List<Parameter> parameters, Function<Node, TypedKernel> checker) {
        this.function = function;
        this.parameters = parameters;
        this.checker = checker;
    }

    /**
     * Returns an argument for every parameter, with defaults filled in.
     *
     * @param written the arguments in the expression; null if the name is not followed by parentheses
     * @param checker compiles an argument that is not a constant
     */
    static Map<String, FunctionCall.Argument> match(
            FunctionDefinition function,
            int position,
            @Nullable List<Node.Argument> written,
            Function<Node, TypedKernel> checker) {
        List<Parameter> parameters = function.parameters();
        if (parameters == null) {
            if (written != null) {
                throw new CompileException(
                        position, function.name() + " takes no parentheses. Write " + function.signature() + ".");
            }
            return Map.of();
        }
        if (written == null) {
            throw new CompileException(position, function.name() + " needs parentheses: " + function.signature() + ".");
        }
        return new ArgumentMatcher(function, parameters, checker).match(position, written);
    }

    private Map<String, FunctionCall.Argument> match(int position, List<Node.Argument> written) {
        Map<String, FunctionCall.Argument> matched = new LinkedHashMap<>();
        boolean named = false;
        for (Node.Argument argument : written) {
            if (named && argument.keyword() == null) {
                throw mistake(argument.position(), "An argument without a name can't follow one with a name.");
            }
            named = argument.keyword() != null;
            Parameter parameter = parameter(argument, matched.size());
            if (matched.containsKey(parameter.name())) {
                throw mistake(argument.position(), "The argument '" + parameter.name() + "' is given twice.");
            }
            matched.put(
                    parameter.name(), new FunctionCall.Argument(argument.position(), true, value(parameter, argument)));
        }
        for (Parameter parameter : parameters) {
            if (parameter.required() && !matched.containsKey(parameter.name())) {
                throw mistake(position, "The argument '" + parameter.name() + "' is missing.");
            }
            matched.putIfAbsent(parameter.name(), new FunctionCall.Argument(position, false, parameter.defaultValue()));
        }
        return matched;
    }

    private Parameter parameter(Node.Argument argument, int index) {
        String keyword = argument.keyword();
        if (keyword == null) {
            if (index >= parameters.size()) {
                throw mistake(argument.position(), "This is one argument too many.");
            }
            return parameters.get(index);
        }
        List<String> names = parameters.stream().map(Parameter::name).toList();
        if (!names.contains(keyword)) {
            throw mistake(
                    argument.position(),
                    "There is no argument '" + keyword + "'." + Suggestions.didYouMean(keyword, names));
        }
        return parameters.get(names.indexOf(keyword));
    }

    private @Nullable Object value(Parameter parameter, Node.Argument argument) {
        Node node = argument.value();
        Object value = Constants.isConstant(node) ? Constants.value(node) : checker.apply(node);
        boolean leftOut = value == null && !parameter.required() && parameter.defaultValue() == null;
        if (!leftOut && !fits(parameter.kind(), value)) {
            throw mistake(
                    argument.position(),
                    "The argument '" + parameter.name() + "' must be "
                            + parameter.kind().phrase() + ".");
        }
        return value;
    }

    private static boolean fits(Parameter.Kind kind, @Nullable Object value) {
        return switch (kind) {
            case TEXT -> value instanceof String;
            case TEXTS ->
                value instanceof String
                        || (value instanceof List<?> items && items.stream().allMatch(String.class::isInstance));
            case INTEGER -> value instanceof Long || value instanceof BigInteger;
            case TRUTH -> value instanceof Boolean;
            case LIST -> value instanceof List;
            case DICTIONARY -> value instanceof Map;
            case CONSTANT -> !(value instanceof TypedKernel);
            case VALUE -> !(value instanceof List || value instanceof Map);
            case CONDITION ->
                value instanceof Boolean || (value instanceof TypedKernel typed && typed.type() == Type.TRUTH);
        };
    }

    private CompileException mistake(int position, String sentence) {
        return new CompileException(position, sentence + " The form is " + function.signature() + ".");
    }
}
