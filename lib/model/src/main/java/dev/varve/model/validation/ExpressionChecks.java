package dev.varve.model.validation;

import dev.varve.expression.Expression;
import dev.varve.expression.ExpressionException;
import dev.varve.expression.FilterExpression;
import dev.varve.model.value.ValueType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks the expressions in a model. */
final class ExpressionChecks {
    /** What an expression's result is used as. */
    enum Use {
        VALUE,
        NUMBER,
        TRUTH;

        static Use of(ValueType type) {
            return type.isNumber() ? NUMBER : VALUE;
        }
    }

    private ExpressionChecks() {}

    /**
     * Checks an expression, and reports its first mistake at the location.
     *
     * @param names the names that it may use; null for any, since a source's columns are not known yet
     * @return the names that it reads; absent if it has a mistake
     */
    static Optional<List<String>> check(String text, @Nullable Collection<String> names, Use use, ModelLocation at) {
        try {
            Expression expression = names == null ? Expression.compile(text) : Expression.compile(text, names);
            if (use == Use.NUMBER) {
                expression.requireNumber();
            } else if (use == Use.TRUTH) {
                expression.requireTruth();
            }
            return Optional.of(expression.inputs());
        } catch (ExpressionException mistake) {
            at.refuse(String.valueOf(mistake.getMessage()));
            return Optional.empty();
        }
    }

    /** The names that an expression reads; none if it has a mistake, which {@link #check} reports. */
    static List<String> inputsOf(String text) {
        try {
            return Expression.compile(text).inputs();
        } catch (ExpressionException e) {
            return List.of();
        }
    }

    /** The columns that a filter reads; none if it has a mistake, which {@link #checkFilter} reports. */
    static List<String> inputsOfFilter(@Nullable String text) {
        try {
            return text == null ? List.of() : FilterExpression.compile(text).inputs();
        } catch (ExpressionException e) {
            return List.of();
        }
    }

    /** Checks an import's {@code where}. */
    static void checkFilter(String text, ModelLocation at) {
        try {
            FilterExpression.compile(text).doubts().forEach(at::warn);
        } catch (ExpressionException mistake) {
            at.refuse(String.valueOf(mistake.getMessage()));
        }
    }
}
