package dev.varve.mapping;

import dev.varve.mapping.row.SourceInput;
import org.jspecify.annotations.Nullable;

/** What expressions read where a row states only some of their inputs. */
@FunctionalInterface
public interface EarlierInputs {
    /** The input's last stated value for that row; null if there is none. {@link dev.varve.model.value.Values#UNSTATED}
     * says that the source had a value which is not known, so that the expression has no result. */
    @Nullable
    String value(int row, SourceInput input);
}
