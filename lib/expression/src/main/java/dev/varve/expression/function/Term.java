package dev.varve.expression.function;

import dev.varve.expression.grammar.Mistake;
import dev.varve.expression.kernel.Failure;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Numbers;
import dev.varve.expression.kernel.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * A checked part of an expression: the type of its values, and the kernel that computes them.
 *
 * @param literal its text, if it is text in quotes
 */
public record Term(Type type, Kernel kernel, @Nullable String literal) {
    public Term(Type type, Kernel kernel) {
        this(type, kernel, null);
    }

    public static Term constant(@Nullable Object value) {
        return new Term(Type.of(value), Kernel.constant(value), value instanceof String text ? text : null);
    }

    /** The values read as numbers. */
    Kernel numbers(int position) {
        return type.isNumber() ? kernel : read(position, Numbers::orMissing);
    }

    /** The values read as timestamps. */
    Kernel timestamps(int position) {
        return read(position, value -> Timestamp.isMissing(value) ? null : Timestamp.of(value));
    }

    /** A literal is read now, as one that can't be read would fail every row. */
    private Kernel read(int position, Kernel.Step reader) {
        try {
            return literal == null ? kernel.map(reader) : Kernel.constant(reader.apply(literal));
        } catch (Failure failure) {
            throw new Mistake(position, failure.sentence());
        }
    }
}
