package dev.varve.expression.check;

import dev.varve.expression.function.Type;
import dev.varve.expression.grammar.Node;
import dev.varve.expression.kernel.Kernel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression without mistakes.
 *
 * @param inputs the first mention of each column, in the order in which the kernel wants them
 * @param join a {@code +} that joins text and whose result reaches the end without a stated conversion
 */
public record CheckedExpression(Type type, Kernel kernel, List<Node.Column> inputs, Node.@Nullable Binary join) {}
