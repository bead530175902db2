package dev.varve.fold.observation;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Where in its source a Debezium event comes from. Tables and rows are known by digests. All but {@code table} is set
 * only where the import has a {@code time} column, since only there a row can be dated back.
 *
 * @param table {@link #UNKNOWN_TABLE} if the event names none
 * @param loggedAt the source's time of the change, which the observation's own time no longer tells
 * @param row the source row that the event leaves behind
 * @param formerRow the source row that the event changes, which is {@code row} unless the event changes what
 *     identifies it
 */
public record Origin(long table, long loggedAt, long row, long formerRow) {
    public static final long UNKNOWN_TABLE = 0;

    /** Stands for every row of the table, as for a truncate. */
    public static final long ANY_ROW = 0;

    /** The event has no place in the source's log, so it neither takes back nor is taken back. */
    public static final long NO_ROW = 1;

    public static final long NOT_LOGGED = Long.MIN_VALUE;

    public static Origin of(long table) {
        return new Origin(table, NOT_LOGGED, NO_ROW, NO_ROW);
    }

    public Origin inTable(long other) {
        return new Origin(other, loggedAt, row, formerRow);
    }

    public static @Nullable Origin fromBytes(byte @Nullable [] stored) {
        if (stored == null) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        long table = bytes.getLong();
        return bytes.hasRemaining() ? new Origin(table, bytes.getLong(), bytes.getLong(), bytes.getLong()) : of(table);
    }

    public static byte @Nullable [] toBytes(@Nullable Origin origin) {
        if (origin == null) {
            return null;
        }
        if (origin.loggedAt == NOT_LOGGED) {
            return ByteBuffer.allocate(Long.BYTES).putLong(origin.table).array();
        }
        return ByteBuffer.allocate(4 * Long.BYTES)
                .putLong(origin.table)
                .putLong(origin.loggedAt)
                .putLong(origin.row)
                .putLong(origin.formerRow)
                .array();
    }

    public static long tableOf(@Nullable Origin origin) {
        return origin == null ? UNKNOWN_TABLE : origin.table;
    }

    /** The source's time of an event that counts at {@code time}. */
    public static long sourceTime(@Nullable Origin origin, long time) {
        return origin == null || origin.loggedAt == NOT_LOGGED ? time : origin.loggedAt;
    }

    /** Whether a later event of its source row can take the event back, by giving the row an earlier date. */
    public static boolean followsRow(@Nullable Origin origin) {
        return origin != null && origin.row != NO_ROW;
    }

    /** An unknown table counts as the same as any other. */
    public static boolean maybeSameTable(long one, long other) {
        return one == other || one == UNKNOWN_TABLE || other == UNKNOWN_TABLE;
    }
}
