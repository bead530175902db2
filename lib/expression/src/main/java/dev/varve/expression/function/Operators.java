package dev.varve.expression.function;

import dev.varve.expression.grammar.Mistake;
import dev.varve.expression.kernel.Arithmetic;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Logic;
import dev.varve.expression.kernel.Values;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;

/** The types and kernels of the operators. */
public final class Operators {
    private Operators() {}

    public static Term unary(int position, String operator, Term operand) {
        if (operator.equals("~")) {
            requireTruth(position, operator, operand);
            return new Term(Type.TRUTH, operand.kernel().map(truth -> !(Boolean) truth));
        }
        requireNumber(position, operator, operand);
        Kernel numbers = operand.numbers(position);
        return new Term(
                numberType(operand, operand),
                operator.equals("+") ? numbers : numbers.map(number -> Arithmetic.negate((Number) number)));
    }

    public static Term binary(int position, String operator, Term left, Term right) {
        return switch (operator) {
            case "+" -> plus(position, left, right);
            case "-" -> arithmetic(position, operator, left, right, Arithmetic::subtract);
            case "*" -> arithmetic(position, operator, left, right, Arithmetic::multiply);
            case "/" -> arithmetic(position, operator, left, right, Arithmetic::divide);
            case "//" -> arithmetic(position, operator, left, right, Arithmetic::floorDivide);
            case "%" -> arithmetic(position, operator, left, right, Arithmetic::remainder);
            case "&" -> logic(position, operator, left, right, Logic::and);
            case "|" -> logic(position, operator, left, right, Logic::or);
            default -> comparison(position, operator, left, right);
        };
    }

    private static Term plus(int position, Term left, Term right) {
        if (!left.type().mayBeText() && !right.type().mayBeText()) {
            return arithmetic(position, "+", left, right, Arithmetic::add);
        }
        if (left.type() == Type.LIST || right.type() == Type.LIST) {
            throw new Mistake(position, "+ can't join a list. Pick one of its items, as in .str[0].");
        }
        Type type = left.type() == Type.TEXT || right.type() == Type.TEXT ? Type.TEXT : Type.MIXED;
        return new Term(
                type, left.kernel().combine(right.kernel(), Values::plus, null).bounded());
    }

    private static Term arithmetic(int position, String operator, Term left, Term right, BinaryOperator<Number> step) {
        requireNumber(position, operator, left);
        requireNumber(position, operator, right);
        if (left.type() == Type.TRUTH && right.type() == Type.TRUTH) {
            throw new Mistake(
                    position,
                    operator
                            + " has a truth value on each side. Combine them with & or |, or count them with .astype('int').");
        }
        return new Term(
                operator.equals("/") ? Type.NUMBER : numberType(left, right),
                left.numbers(position)
                        .combine(right.numbers(position), (a, b) -> step.apply((Number) a, (Number) b), null));
    }

    private static Term logic(int position, String operator, Term left, Term right, BinaryOperator<Kernel> logic) {
        requireTruth(position, operator, left);
        requireTruth(position, operator, right);
        return new Term(Type.TRUTH, logic.apply(left.kernel(), right.kernel()));
    }

    private static Term comparison(int position, String operator, Term left, Term right) {
        if (!comparable(left.type(), right.type()) || !comparable(right.type(), left.type())) {
            throw new Mistake(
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
        return new Term(
                Type.TRUTH,
                readLike(position, left, right)
                        .combine(
                                readLike(position, right, left),
                                (a, b) -> holds.test(Values.compare(a, b)),
                                operator.equals("!=")));
    }

    private static Kernel readLike(int position, Term side, Term other) {
        if (side.type() == Type.TEXT && other.type().isTime()) {
            return side.timestamps(position);
        }
        return side.type() == Type.TEXT && other.type().isNumber() ? side.numbers(position) : side.kernel();
    }

    private static boolean comparable(Type one, Type other) {
        return switch (one) {
            case LIST -> false;
            case TRUTH -> other != Type.TEXT && !other.isTime();
            case TIMESTAMP, DATE -> !other.isNumber();
            case TEXT, INTEGER, NUMBER, MIXED, NONE -> true;
        };
    }

    private static Type numberType(Term left, Term right) {
        return left.type() == Type.INTEGER && right.type() == Type.INTEGER ? Type.INTEGER : Type.NUMBER;
    }

    private static void requireNumber(int position, String operator, Term operand) {
        if (!Receiver.NUMBER.accepts(operand.type())) {
            throw new Mistake(
                    position, operator + " needs numbers, not " + operand.type().phrase() + ".");
        }
    }

    private static void requireTruth(int position, String operator, Term operand) {
        if (operand.type() != Type.TRUTH) {
            throw new Mistake(
                    position,
                    operator + " needs truth values, not " + operand.type().phrase()
                            + ". Put each comparison in parentheses, as in (`a` > 1) & ~(`b` == 'x').");
        }
    }
}
