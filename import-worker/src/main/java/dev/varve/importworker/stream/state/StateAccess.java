package dev.varve.importworker.stream.state;

import java.util.function.Function;

/** Reads what an import remembers, outside any transaction. */
public interface StateAccess {
    <T> T read(Function<StateStore, T> reading);
}
