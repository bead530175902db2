package dev.varve.expression.function;

import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.kernel.DurationParser;
import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.PythonValues;
import dev.varve.expression.kernel.Timestamp;
import dev.varve.expression.text.Suggestions;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of a function, from which the function's definition builds a kernel. Its arguments have been matched to the
 * parameters and have the declared kinds.
 *
 * @param receiver the value that the function is applied to: {@code `a`} in {@code `a`.str.upper()}
 */
public record FunctionCall(int position, TypedKernel receiver, Map<String, Argument> arguments) {
    /**
     * One argument.
     *
     * @param position where a message about it points; for a default, at the function's name
     * @param given false if the argument was left out and has its default
     * @param value a constant, a list or map of constants, or a {@link TypedKernel} if it is computed for each row
     */
    public record Argument(
            int position, boolean given, @Nullable Object value) {}

    Kernel map(Kernel.Step step) {
        return receiver.kernel().map(step);
    }

    /** The receiver read as numbers. */
    Kernel numbers() {
        return receiver.numbers(position);
    }

    Kernel mapText(Function<String, @Nullable Object> step) {
        return map(value -> step.apply(PythonValues.text(value)));
    }

    /** A kernel that tests each text. A null gives the argument {@code na}, or false if there is no such argument. */
    Kernel test(Predicate<String> test) {
        return receiver.kernel().map(value -> test.test(PythonValues.text(value)), declares("na") && truth("na"));
    }

    /**
     * Reads constant text as a timestamp or a duration if the receiver is one and the text is too. Other constants stay
     * as they are.
     */
    @Nullable
    Object asReceiverType(@Nullable Object constant) {
        if (!(constant instanceof String)) {
            return constant;
        }
        try {
            if (receiver.type() != Type.TIMESTAMP) {
                return receiver.type() == Type.DURATION ? DurationParser.of(constant) : constant;
            }
            ZoneId zone = receiver.zone();
            return zone == null
                    ? Timestamp.of(constant)
                    : Timestamp.of(constant).placedIn(zone);
        } catch (EvaluationFailure ofAnotherType) {
            return constant;
        }
    }

    /** Whether the argument {@code errors} asks for null in place of a bad value. */
    boolean coerces() {
        return choice("errors", List.of("raise", "coerce")).equals("coerce");
    }

    /** The argument read as numbers. */
    Kernel numbers(String name) {
        TypedKernel operand = operand(name);
        if (!Receiver.NUMBER.accepts(operand.type())) {
            throw mistake(
                    name, name + " must be a number, not " + operand.type().phrase() + ".");
        }
        return operand.numbers(position(name));
    }

    boolean declares(String name) {
        return arguments.containsKey(name);
    }

    boolean isGiven(String name) {
        return argument(name).given();
    }

    @Nullable
    Object value(String name) {
        return argument(name).value();
    }

    String text(String name) {
        return (String) Objects.requireNonNull(value(name));
    }

    boolean truth(String name) {
        return value(name) instanceof Boolean truth && truth;
    }

    /** The argument, clamped to the range of an int. No text is that long, so clamping changes no result. */
    int integer(String name) {
        double number = ((Number) Objects.requireNonNull(value(name))).doubleValue();
        return (int) Math.max(number, -Integer.MAX_VALUE + 1);
    }

    @Nullable
    Integer integerOrNull(String name) {
        return value(name) == null ? null : integer(name);
    }

    /** The argument as a list; a single constant gives a list of one. */
    List<?> items(String name) {
        return value(name) instanceof List<?> items ? items : Collections.singletonList(value(name));
    }

    TypedKernel operand(String name) {
        return value(name) instanceof TypedKernel typed ? typed : TypedKernel.constant(value(name));
    }

    /** The argument, which must be one of a few words. */
    String choice(String name, List<String> choices) {
        String word = text(name);
        if (!choices.contains(word)) {
            throw mistake(
                    name,
                    name + " can't be " + PythonValues.quoted(word) + "." + Suggestions.didYouMean(word, choices)
                            + " The choices are " + String.join(", ", choices) + ".");
        }
        return word;
    }

    /**
     * Builds something from the named argument, such as a regular expression, and reports a failure as a mistake in
     * that argument.
     */
    <T> T prepare(String name, Supplier<T> preparation) {
        try {
            return preparation.get();
        } catch (EvaluationFailure failure) {
            throw mistake(name, failure.sentence());
        }
    }

    int position(String name) {
        return argument(name).position();
    }

    CompileException mistake(String name, String sentence) {
        return new CompileException(position(name), sentence);
    }

    private Argument argument(String name) {
        return Objects.requireNonNull(arguments.get(name), name);
    }
}
