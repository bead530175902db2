package dev.varve.events;

import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one Kafka record says. Times are microseconds since 1970. A position is one of {@link LogPositions}. */
public sealed interface Event {
    enum Op {
        CREATE,
        UPDATE,
        READ,
        DELETE
    }

    /** This event with the function applied to each of its rows and keys. */
    default Event withRows(UnaryOperator<EventRow> change) {
        return this;
    }

    /**
     * A row was written, read by a snapshot or deleted. A record that names no operation counts as an update.
     *
     * @param sourceClock whether the time is from a Debezium source's clock. If that clock steps back, the fold goes
     *     by the log's order.
     * @param digest see {@link EventDigester}
     * @param after empty for a delete
     * @param before empty where the source sent none; columns outside the primary key may hold filler such as 0
     * @param messageKey empty where the record has none
     * @param oldKey if the primary key has changed, the row's former message key; else empty
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
    record Change(
            Op op,
            long micros,
            boolean sourceClock,
            byte @Nullable [] position,
            UUID digest,
            EventRow after,
            EventRow before,
            EventRow messageKey,
            EventRow oldKey)
            implements Event {
        @Override
        public Event withRows(UnaryOperator<EventRow> change) {
            return new Change(
                    op,
                    micros,
                    sourceClock,
                    position,
                    digest,
                    change.apply(after),
                    change.apply(before),
                    change.apply(messageKey),
                    change.apply(oldKey));
        }
    }

    /** A record with a key and no value, at the record's timestamp. */
    record Tombstone(long micros, EventRow messageKey) implements Event {
        @Override
        public Event withRows(UnaryOperator<EventRow> change) {
            return new Tombstone(micros, change.apply(messageKey));
        }
    }

    /** All rows of the table were deleted. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    record Truncate(long micros, byte @Nullable [] position) implements Event {}

    /** A heartbeat, a transaction marker, a logical message or a schema change. */
    record NotARow() implements Event {}

    /** A record that can't be read; the reason names the remedy. */
    record Bad(String reason) implements Event {}
}
