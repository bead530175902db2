package dev.varve.platform.database;

import java.time.Instant;
import java.time.OffsetDateTime;
import org.jdbi.v3.core.Handle;

/**
 * Reads the database's clock. Default times come from it, since the {@code _current} views go by it: a load dated by a
 * service whose clock is ahead would not show there at once.
 */
public final class ClockStore {
    private ClockStore() {}

    public static Instant now(Handle handle) {
        return handle.select("SELECT clock_timestamp()")
                .mapTo(OffsetDateTime.class)
                .one()
                .toInstant();
    }
}
