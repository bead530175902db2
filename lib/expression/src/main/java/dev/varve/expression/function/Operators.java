package dev.varve.expression.function;

import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.kernel.Arithmetic;
import dev.varve.expression.kernel.Conditionals;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.PythonValues;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;

/** Checks the operand types of each operator, and builds its kernel. */
public final class Operators {
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "//", "%");

    private Operators() {}

    public static TypedKernel unary(int position, String operator, TypedKernel operand) {
        if (operator.equals("~")) {
            requireTruth(position, operator, operand);
            return new TypedKernel(Type.TRUTH, operand.kernel().map(truth -> !(Boolean) truth));
        }
        if (operand.type().isSpan()) {
            return operator.equals("+") ? operand : TimeOperators.negate(operand);
        }
        requireNumber(position, operator, operand);
        Kernel numbers = operand.numbers(position);
        return new TypedKernel(
                numberType(operand, operand),
                operator.equals("+") ? numbers : numbers.map(number -> Arithmetic.negate((Number) number)));
    }

    public static TypedKernel binary(int position, String operator, TypedKernel left, TypedKernel right) {
        if (ARITHMETIC.contains(operator) && TimeOperators.apply(operator, left.type(), right.type())) {
            return TimeOperators.binary(position, operator, left, right);
        }
        return switch (operator) {
            case "+" -> plus(position, left, right);
            case "-" -> arithmetic(position, operator, left, right, Arithmetic::subtract);
            case "*" -> arithmetic(position, operator, left, right, Arithmetic::multiply);
            case "/" -> arithmetic(position, operator, left, right, Arithmetic::divide);
            case "//" -> arithmetic(position, operator, left, right, Arithmetic::floorDivide);
            case "%" -> arithmetic(position, operator, left, right, Arithmetic::remainder);
            case "&" -> logic(position, operator, left, right, Conditionals::and);
            case "|" -> logic(position, operator, left, right, Conditionals::or);
            default -> comparison(position, operator, left, right);
        };
    }

    private static TypedKernel plus(int position, TypedKernel left, TypedKernel right) {
        if (!left.type().mayBeText() && !right.type().mayBeText()) {
            return arithmetic(position, "+", left, right, Arithmetic::add);
        }
        if (left.type() == Type.LIST || right.type() == Type.LIST) {
            throw new CompileException(position, "+ can't join a list. Pick one of its items, as in .str[0].");
        }
        Type type = left.type() == Type.TEXT || right.type() == Type.TEXT ? Type.TEXT : Type.MIXED;
        return new TypedKernel(
                type,
                left.kernel().combine(right.kernel(), PythonValues::plus, null).bounded());
    }

    private static TypedKernel arithmetic(
            int position, String operator, TypedKernel left, TypedKernel right, BinaryOperator<Number> step) {
        requireNumber(position, operator, left);
        requireNumber(position, operator, right);
        if (left.type() == Type.TRUTH && right.type() == Type.TRUTH) {
            throw new CompileException(
                    position,
                    operator
                            + " has a truth value on each side. Combine them with & or |, or count them with .astype('int').");
        }
        return new TypedKernel(
                operator.equals("/") ? Type.NUMBER : numberType(left, right),
                left.numbers(position)
                        .combine(right.numbers(position), (a, b) -> step.apply((Number) a, (Number) b), null));
    }

    private static TypedKernel logic(
            int position, String operator, TypedKernel left, TypedKernel right, BinaryOperator<Kernel> logic) {
        requireTruth(position, operator, left);
        requireTruth(position, operator, right);
        return new TypedKernel(Type.TRUTH, logic.apply(left.kernel(), right.kernel()));
    }

    private static TypedKernel comparison(int position, String operator, TypedKernel left, TypedKernel right) {
        if (!comparable(left.type(), right.type()) || !comparable(right.type(), left.type())) {
            throw new CompileException(
                    position,
                    "Can't compare " + left.type().phrase() + " with "
                            + right.type().phrase()
                            + ". Give both sides one type, with .astype(...), .str[0] or quotes.");
        }
        IntPredicate holds = switch (operator) {
            case "==" -> order -> order == 0;
            case "!=" -> order -> order != 0;
            case "<" -> order -> order < 0;
            case "<=" -> order -> order <= 0;
            case ">" -> order -> order > 0;
            case ">=" -> order -> order >= 0;
            default -> throw new IllegalArgumentException(operator);
        };
        return new TypedKernel(
                Type.TRUTH,
                readLike(position, left, right)
                        .combine(
                                readLike(position, right, left),
                                (a, b) -> holds.test(PythonValues.compare(a, b)),
                                operator.equals("!=")));
    }

    /** The kernel of one side of a comparison. Text is read as a timestamp, a duration or a number if the other side is one. */
    private static Kernel readLike(int position, TypedKernel side, TypedKernel other) {
        if (side.type() == Type.TEXT && other.type().isTime()) {
            return side.timestamps(position, other.zone());
        }
        if (side.type() == Type.TEXT && other.type() == Type.DURATION) {
            return side.durations(position);
        }
        return side.type() == Type.TEXT && other.type().isNumber() ? side.numbers(position) : side.kernel();
    }

    private static boolean comparable(Type one, Type other) {
        return switch (one) {
            case LIST, OFFSET -> false;
            case DURATION -> other == Type.DURATION || other.mayBeText() || other == Type.NONE;
            case TRUTH -> other != Type.TEXT && !other.isTime();
            case TIMESTAMP, DATE -> !other.isNumber();
            case TEXT, INTEGER, NUMBER, MIXED, NONE -> true;
        };
    }

    private static Type numberType(TypedKernel left, TypedKernel right) {
        return left.type() == Type.INTEGER && right.type() == Type.INTEGER ? Type.INTEGER : Type.NUMBER;
    }

    private static void requireNumber(int position, String operator, TypedKernel operand) {
        if (!Receiver.NUMBER.accepts(operand.type())) {
            throw new CompileException(
                    position, operator + " needs numbers, not " + operand.type().phrase() + ".");
        }
    }

    private static void requireTruth(int position, String operator, TypedKernel operand) {
        if (operand.type() != Type.TRUTH) {
            throw new CompileException(
                    position,
                    operator + " needs truth values, not " + operand.type().phrase()
                            + ". Put each comparison in parentheses, as in (`a` > 1) & ~(`b` == 'x').");
        }
    }
}
