package dev.varve.mapping;

import dev.varve.mapping.row.SourceInput;
import org.jspecify.annotations.Nullable;

/** Gives an expression the inputs that a row leaves out, from the same source row's earlier events. */
@FunctionalInterface
public interface EarlierInputs {
    /**
     * The input's last stated value for that row, or null if it never had one. {@link
     * dev.varve.model.value.ValueText#UNSTATED} says that it had one which is not known; the expression then has no
     * result.
     */
    @Nullable
    String value(int row, SourceInput input);
}
