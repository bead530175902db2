package dev.varve.importworker.sql.stream;

import java.util.function.Function;

/** Reads what an import remembers, outside any transaction. */
public interface Recall {
    <T> T read(Function<Memory, T> reading);
}
