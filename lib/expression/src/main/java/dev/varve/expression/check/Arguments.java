package dev.varve.expression.check;

import dev.varve.expression.function.Call;
import dev.varve.expression.function.Member;
import dev.varve.expression.function.Parameter;
import dev.varve.expression.function.Term;
import dev.varve.expression.function.Type;
import dev.varve.expression.grammar.Mistake;
import dev.varve.expression.grammar.Node;
import dev.varve.expression.text.Suggestions;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matches the arguments of a call to a function's parameters, as Python does, and checks their types. */
final class Arguments {
    private final Member member;
    private final List<Parameter> parameters;
    private final Function<Node, Term> checker;

    private Arguments(Member member, List<Parameter> parameters, Function<Node, Term> checker) {
        this.member = member;
        this.parameters = parameters;
        this.checker = checker;
    }

    /** Gives an argument for every parameter. {@code written} is null where the name has no parentheses. */
    static Map<String, Call.Argument> match(
            Member member, int position, @Nullable List<Node.Argument> written, Function<Node, Term> checker) {
        List<Parameter> parameters = member.parameters();
        if (parameters == null) {
            if (written != null) {
                throw new Mistake(position, member.name() + " takes no parentheses. Write " + member.signature() + ".");
            }
            return Map.of();
        }
        if (written == null) {
            throw new Mistake(position, member.name() + " needs parentheses: " + member.signature() + ".");
        }
        return new Arguments(member, parameters, checker).match(position, written);
    }

    private Map<String, Call.Argument> match(int position, List<Node.Argument> written) {
        Map<String, Call.Argument> matched = new LinkedHashMap<>();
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
            matched.put(parameter.name(), new Call.Argument(argument.position(), true, value(parameter, argument)));
        }
        for (Parameter parameter : parameters) {
            if (parameter.required() && !matched.containsKey(parameter.name())) {
                throw mistake(position, "The argument '" + parameter.name() + "' is missing.");
            }
            matched.putIfAbsent(parameter.name(), new Call.Argument(position, false, parameter.fallback()));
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
        boolean leftOut = value == null && !parameter.required() && parameter.fallback() == null;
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
            case CONSTANT -> !(value instanceof Term);
            case VALUE -> !(value instanceof List || value instanceof Map);
            case CONDITION -> value instanceof Boolean || (value instanceof Term term && term.type() == Type.TRUTH);
        };
    }

    private Mistake mistake(int position, String sentence) {
        return new Mistake(position, sentence + " The form is " + member.signature() + ".");
    }
}
