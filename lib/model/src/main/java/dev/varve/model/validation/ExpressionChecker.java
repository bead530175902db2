package dev.varve.model.validation;

import dev.varve.model.error.Refusal;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What validation needs of the expression language, which is built on this module. */
@FunctionalInterface
public interface ExpressionChecker {
    /** What an expression's result goes into. */
    enum Use {
        VALUE,
        NUMBER,
        TRUTH
    }

    /**
     * Checks an expression and gives its backtick names.
     *
     * @param names those that it may use; null for any, since a source's columns are not known yet
     * @throws Refusal if it has a mistake
     */
    List<String> inputs(String expression, @Nullable Collection<String> names, Use use);
}
