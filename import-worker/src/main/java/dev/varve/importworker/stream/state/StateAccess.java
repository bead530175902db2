package dev.varve.importworker.stream.state;

import java.util.function.Function;
import org.jdbi.v3.core.Jdbi;

/**
 * Opens an import's {@link StateStore} while a batch is being made. That happens outside any transaction, since it may
 * wait for the expression worker. If what was read changes before the batch is written, the batch is dropped.
 * Only what follows from the topics alone, such as the tables that they hold, may be written through it.
 */
public interface StateAccess {
    <T> T read(Function<StateStore, T> reading);

    /** The import's stored state, on a new connection for each reading. */
    static StateAccess stored(Jdbi jdbi, int importId) {
        return new StateAccess() {
            @Override
            public <T> T read(Function<StateStore, T> reading) {
                return jdbi.withHandle(handle -> reading.apply(StateStore.stored(handle, importId)));
            }
        };
    }
}
