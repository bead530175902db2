package dev.varve.events;

import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one Kafka record says. Times are microseconds; a position's bytes sort, unsigned, like the source's log. */
public sealed interface Event {
    enum Op {
        CREATE,
        UPDATE,
        READ,
        DELETE
    }

    /** The same event with each of its rows and keys changed. */
    default Event withRows(UnaryOperator<EventRow> change) {
        return this;
    }

    /**
     * A row was written, read by a snapshot or deleted. A message that doesn't tell is an update.
     *
     * @param sourceClock whether the time is a Debezium event's, which the fold lifts where it steps back
     * @param digest of the operation, the source's time, the message key and the row: the same for a replay
     * @param after empty for a delete
     * @param before empty where the source sent none; outside the message key it may hold filler
     * @param messageKey empty where the record has none
     * @param oldKey the message key that the row had, on the create of a key change; else empty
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

    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    record Truncate(long micros, byte @Nullable [] position) implements Event {}

    /** A heartbeat, a transaction marker, a logical message or a schema change. */
    record NotARow() implements Event {}

    /** A record that can't be read; the reason names the remedy. */
    record Bad(String reason) implements Event {}
}
