package dev.varve.importworker.stream.event;

import dev.varve.events.Event;
import dev.varve.events.EventRow;
import dev.varve.events.LogPositions;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.stream.state.Digests;
import org.jspecify.annotations.Nullable;

/**
 * Identifies the source row of a Debezium event that a {@code time} column dates. The fold needs it when a later event
 * gives the row an earlier date. The table is left unknown here, and is set when the event is admitted.
 */
public final class Origins {
    private Origins() {}

    /**
     * A row is identified by its message key. Without one its date serves, which is enough since the fold compares only
     * the rows of one business key. An update then changes the row that has the date in {@code before}, or any row if
     * that is missing.
     *
     * @param loggedAt the source's time of the event
     * @param date the row's date after the event; unused for a delete
     * @param dateBefore the date in {@code before}, if the event has one and no message key
     */
    static Origin of(Event.Change change, long loggedAt, long date, @Nullable Long dateBefore) {
        if (!LogPositions.isLogged(change.position())) {
            return origin(loggedAt, Origin.NO_ROW, Origin.NO_ROW);
        }
        if (!change.messageKey().isEmpty()) {
            long row = row(change.messageKey());
            return origin(loggedAt, row, change.oldKey().isEmpty() ? row : row(change.oldKey()));
        }
        long formerRow = dateBefore == null ? Origin.ANY_ROW : row(dateBefore);
        return switch (change.op()) {
            case CREATE, READ -> origin(loggedAt, row(date), row(date));
            case UPDATE -> origin(loggedAt, row(date), formerRow);
            case DELETE -> origin(loggedAt, Origin.ANY_ROW, formerRow);
        };
    }

    /** For a truncate or a complete snapshot, which is an event of every row of its table. */
    public static Origin ofAllRows(long time, byte @Nullable [] position) {
        long rows = LogPositions.isLogged(position) ? Origin.ANY_ROW : Origin.NO_ROW;
        return origin(time, rows, rows);
    }

    private static Origin origin(long loggedAt, long row, long formerRow) {
        return new Origin(Origin.UNKNOWN_TABLE, loggedAt, row, formerRow);
    }

    private static long row(EventRow messageKey) {
        return Digests.of(0, messageKey.identity()).getMostSignificantBits();
    }

    private static long row(long date) {
        return Digests.of(0, Long.toString(date)).getMostSignificantBits();
    }
}
