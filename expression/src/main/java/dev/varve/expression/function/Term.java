package dev.varve.expression.function;

import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Numbers;
import org.jspecify.annotations.Nullable;

/** A checked part of an expression: the type of its values, and the kernel that computes them. */
public record Term(Type type, Kernel kernel) {
    public static Term constant(@Nullable Object value) {
        return new Term(Type.of(value), Kernel.constant(value));
    }

    /** The values read as numbers. */
    public Kernel numbers() {
        return type.isNumber() ? kernel : kernel.map(Numbers::orMissing);
    }
}
