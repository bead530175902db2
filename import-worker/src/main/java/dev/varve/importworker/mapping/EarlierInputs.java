package dev.varve.importworker.mapping;

import org.jspecify.annotations.Nullable;

/** What expressions read where a row states only some of their inputs. */
@FunctionalInterface
public interface EarlierInputs {
    /** The input's last stated value for that row; null if there is none. */
    @Nullable
    String value(int row, Input input);
}
