package dev.varve.importworker.stream.state;

import java.util.function.Function;

/**
 * Opens an import's {@link StateStore} while a batch is being made. That happens outside any transaction, since it may
 * wait for the expression worker. If what was read changes before the batch is written, the batch is dropped.
 */
public interface StateAccess {
    <T> T read(Function<StateStore, T> reading);
}
