package dev.varve.model.validation;

import dev.varve.expression.Expression;
import dev.varve.expression.ExpressionException;
import dev.varve.model.error.Refusal;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the expressions in a model. */
final class ExpressionChecks {
    /** What an expression's result must be good for. */
    enum Use {
        VALUE,
        NUMBER,
        TRUTH
    }

    private ExpressionChecks() {}

    /**
     * Checks an expression, and gives the names that it has in backticks.
     *
     * @param names those that it may use; null for any, since a source's columns are not known yet
     * @throws Refusal if it has a mistake
     */
    static List<String> inputs(String text, @Nullable Collection<String> names, Use use) {
        try {
            Expression expression = names == null ? Expression.compile(text) : Expression.compile(text, names);
            if (use == Use.NUMBER) {
                expression.requireNumber();
            } else if (use == Use.TRUTH) {
                expression.requireTruth();
            }
            return expression.inputs();
        } catch (ExpressionException mistake) {
            throw new Refusal(String.valueOf(mistake.getMessage()));
        }
    }
}
