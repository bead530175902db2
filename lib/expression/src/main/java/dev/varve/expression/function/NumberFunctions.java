package dev.varve.expression.function;

import static dev.varve.expression.function.FunctionDefinition.method;
import static dev.varve.expression.function.Parameter.optional;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.Arithmetic;
import dev.varve.expression.kernel.Conditionals;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.PythonValues;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** The functions of numbers. Applied to text, they read it as a number first. */
final class NumberFunctions {
    static final List<FunctionDefinition> FUNCTIONS = List.of(
            method(Receiver.NUMBER, "round", optional("decimals", Kind.INTEGER, 0L))
                    .about("Rounds, with ties to the even digit. `-2` rounds to hundreds.")
                    .gives("a number", NumberFunctions::round),
            method(Receiver.NUMBER_OR_DURATION, "abs")
                    .about("It without its sign.")
                    .gives("the same", NumberFunctions::abs),
            method(Receiver.NUMBER, "clip", optional("lower", Kind.VALUE, null), optional("upper", Kind.VALUE, null))
                    .about("Moves a number that is outside the bounds to the nearer one. Null is no bound.")
                    .gives("a number", NumberFunctions::clip));

    private NumberFunctions() {}

    private static TypedKernel round(FunctionCall call) {
        int places = call.integer("decimals");
        return mapNumbers(call, number -> Arithmetic.round(number, places));
    }

    private static TypedKernel abs(FunctionCall call) {
        return call.receiver().type() == Type.DURATION
                ? new TypedKernel(Type.DURATION, call.map(duration -> ((Duration) duration).abs()))
                : mapNumbers(call, Arithmetic::abs);
    }

    private static TypedKernel mapNumbers(FunctionCall call, UnaryOperator<Number> step) {
        return new TypedKernel(type(call), call.numbers().map(number -> step.apply((Number) number)));
    }

    private static TypedKernel clip(FunctionCall call) {
        // As in pandas, fixed bounds may come in either order.
        boolean swapped = call.value("lower") instanceof Number lower
                && call.value("upper") instanceof Number upper
                && PythonValues.compare(lower, upper) > 0;
        Kernel raised = Conditionals.clip(call.numbers(), bound(call, swapped ? "upper" : "lower"), -1);
        return new TypedKernel(type(call), Conditionals.clip(raised, bound(call, swapped ? "lower" : "upper"), 1));
    }

    private static Kernel bound(FunctionCall call, String name) {
        TypedKernel bound = call.operand(name);
        if (!Receiver.NUMBER.accepts(bound.type())) {
            throw call.mistake(
                    name, "A bound must be a number, not " + bound.type().phrase() + ".");
        }
        return bound.numbers(call.position(name));
    }

    private static Type type(FunctionCall call) {
        return call.receiver().type() == Type.INTEGER ? Type.INTEGER : Type.NUMBER;
    }
}
