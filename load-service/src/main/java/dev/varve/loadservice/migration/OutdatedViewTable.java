package dev.varve.loadservice.migration;

import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The table {@code cor.outdated_view}, in which a Flyway migration lists what must be made again in today's form. */
final class OutdatedViewTable {
    private final Handle handle;

    /** The names are stored. */
    enum Kind {
        AT_FUNCTION,
        CURRENT_VIEW,
        UNRESOLVED_COUNT
    }

    record Outdated(int entity, Kind kind) {}

    OutdatedViewTable(Handle handle) {
        this.handle = handle;
    }

    List<Outdated> all() {
        return handle.select("SELECT entity, kind FROM cor.outdated_view ORDER BY 1, 2")
                .mapTo(Outdated.class)
                .list();
    }

    /**
     * Deletes the entry, and returns false if another replica has. From here on, the transaction fails if it waits
     * longer for a lock than {@code wait}.
     */
    boolean claim(Outdated view, Duration wait) {
        handle.execute("SET LOCAL lock_timeout = " + wait.toMillis());
        return handle.execute(
                        "DELETE FROM cor.outdated_view WHERE entity = ? AND kind = ?",
                        view.entity(),
                        view.kind().name())
                == 1;
    }

    void execute(List<String> statements) {
        statements.forEach(handle::execute);
    }
}
