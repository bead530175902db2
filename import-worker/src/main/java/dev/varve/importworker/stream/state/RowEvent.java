package dev.varve.importworker.stream.state;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An event of one row of the source, as an {@link EventLogTable} keeps it. */
public interface RowEvent {
    EventHeader header();

    /** A digest of what identifies the row in the source, which mostly is its message key. */
    UUID rowId();

    /** The id that the row had until this event changed its primary key. Null for all other events. */
    default @Nullable UUID formerRowId() {
        return null;
    }

    default EventId eventId() {
        return header().eventId();
    }
}
