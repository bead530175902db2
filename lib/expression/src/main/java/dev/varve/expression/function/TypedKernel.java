package dev.varve.expression.function;

import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Numbers;
import dev.varve.expression.kernel.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * A compiled part of an expression: the type of its values, and the kernel that computes them.
 *
 * @param literal the text, if the part is a text literal
 */
public record TypedKernel(
        Type type, Kernel kernel, @Nullable String literal) {
    public TypedKernel(Type type, Kernel kernel) {
        this(type, kernel, null);
    }

    public static TypedKernel constant(@Nullable Object value) {
        return new TypedKernel(Type.of(value), Kernel.constant(value), value instanceof String text ? text : null);
    }

    /** The values read as numbers. */
    Kernel numbers(int position) {
        return type.isNumber() ? kernel : read(position, Numbers::orMissing);
    }

    /** The values read as timestamps. */
    Kernel timestamps(int position) {
        return read(position, value -> Timestamp.isMissing(value) ? null : Timestamp.of(value));
    }

    /**
     * Converts each value. A literal is converted at once, so that a bad one is a mistake in the expression, not an
     * error in every row.
     */
    private Kernel read(int position, Kernel.Step reader) {
        try {
            return literal == null ? kernel.map(reader) : Kernel.constant(reader.apply(literal));
        } catch (EvaluationFailure failure) {
            throw new CompileException(position, failure.sentence());
        }
    }
}
