package dev.varve.importworker.stream.state;

import java.util.function.Function;

/** Reads what an import remembers, outside any transaction. */
public interface Recall {
    <T> T read(Function<ImportState, T> reading);
}
