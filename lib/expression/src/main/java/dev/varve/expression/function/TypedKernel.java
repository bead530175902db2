package dev.varve.expression.function;

import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.kernel.DurationParser;
import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Numbers;
import dev.varve.expression.kernel.Timestamp;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A compiled part of an expression: the type of its values, and the kernel that computes them.
 *
 * @param literal the text, if the part is a text literal
 * @param zone the zone that a function has given all its timestamps. A fixed time beside them is in that zone too.
 */
public record TypedKernel(
        Type type,
        Kernel kernel,
        @Nullable String literal,
        @Nullable ZoneId zone) {
    public TypedKernel(Type type, Kernel kernel) {
        this(type, kernel, null, null);
    }

    public static TypedKernel constant(@Nullable Object value) {
        return new TypedKernel(
                Type.of(value), Kernel.constant(value), value instanceof String text ? text : null, null);
    }

    static TypedKernel zoned(@Nullable ZoneId zone, Kernel timestamps) {
        return new TypedKernel(Type.TIMESTAMP, timestamps, null, zone);
    }

    /** The values read as numbers. */
    Kernel numbers(int position) {
        return type.isNumber() ? kernel : read(position, Numbers::orMissing);
    }

    /** The values read as timestamps. Text without an offset is in the given zone, if there is one. */
    Kernel timestamps(int position, @Nullable ZoneId ofText) {
        return read(position, value -> {
            if (Timestamp.isMissing(value)) {
                return null;
            }
            return ofText != null && value instanceof String
                    ? Timestamp.of(value).placedIn(ofText)
                    : Timestamp.of(value);
        });
    }

    /** The values read as durations. */
    Kernel durations(int position) {
        return read(position, value -> Timestamp.isMissing(value) ? null : DurationParser.of(value));
    }

    /**
     * Converts each value. A literal is converted at once, so that a bad one is a mistake in the expression, not an
     * error in every row.
     */
    Kernel read(int position, Kernel.Step reader) {
        try {
            return literal == null ? kernel.map(reader) : Kernel.constant(reader.apply(literal));
        } catch (EvaluationFailure failure) {
            throw new CompileException(position, failure.sentence());
        }
    }
}
