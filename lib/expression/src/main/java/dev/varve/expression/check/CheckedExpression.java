package dev.varve.expression.check;

import dev.varve.expression.function.Type;
import dev.varve.expression.grammar.Node;
import dev.varve.expression.kernel.Kernel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression that has passed the {@link TypeChecker}.
 *
 * @param inputs the first mention of each column, in the order in which the kernel expects the columns
 * @param join a {@code +} that joins text and whose result becomes the expression's without an explicit conversion, or
 *     null. See {@link dev.varve.expression.Expression#requireNumber}.
 */
public record CheckedExpression(Type type, Kernel kernel, List<Node.Column> inputs, Node.@Nullable Binary join) {}
