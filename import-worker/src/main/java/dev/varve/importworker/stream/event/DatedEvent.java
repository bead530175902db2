package dev.varve.importworker.stream.event;

import dev.varve.events.Event;
import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.events.LeftOutColumns;
import dev.varve.events.SourceInfo;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.row.SourceInput;
import dev.varve.model.NestedName;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A decoded event, with the time that its import gives it.
 *
 * @param error why the event must be rejected. It then holds what could be read, which may still tell its key.
 * @param badColumns the columns that the error is about
 */
public record DatedEvent(
        ReceivedRecord received,
        Event event,
        SourceInfo source,
        EventHeader header,
        @Nullable String error,
        List<String> badColumns) {
    /** Stands in an {@link Origin} for the table that the import read first from the event's topic. */
    public static final long FIRST_TABLE = 1;

    public DatedEvent(
            ReceivedRecord received, Event event, SourceInfo source, EventHeader header, @Nullable String error) {
        this(received, event, source, header, error, List.of());
    }

    public EventId eventId() {
        return header.eventId();
    }

    public long time() {
        return header.time();
    }

    public String topic() {
        return received.partition().topic();
    }

    public DatedEvent inTable(long table) {
        return table == Origin.UNKNOWN_TABLE
                ? this
                : new DatedEvent(received, event, source, header.inTable(table), error, badColumns);
    }

    /** Whether the record has no value: a tombstone, or a delete that flattening turned into one. */
    public boolean valueless() {
        return received.record().value() == null;
    }

    /**
     * What tells the source row with that message key from all others. Shards may number their rows alike, so it
     * includes the event's table. The topic's first table is left out, as in the ids that the first release stored.
     */
    public String rowIdentity(EventRow key) {
        long table = Origin.tableOf(header.origin());
        return table == Origin.UNKNOWN_TABLE || table == FIRST_TABLE ? key.identity() : key.identity() + table;
    }

    public DatedEvent withRows(UnaryOperator<EventRow> change) {
        return new DatedEvent(received, event.withRows(change), source, header, error, badColumns);
    }

    /** An event that can't be read has no time by which to tell whether it precedes an erasure. */
    public RejectedRow reject(int importId, @Nullable String key, String reason) {
        if (header.kind() == Observation.Kind.ABSENT) {
            return received.reject(importId, key, null, reason);
        }
        EventRow row = !after().isEmpty() ? after() : !before().isEmpty() ? before() : messageKey();
        return received.reject(importId, key, time(), reason)
                .withCells(row.statedTexts())
                .marking(badColumns);
    }

    /**
     * What becomes of an event that states a row, given what the mapping made of it. Its only possible error is that its
     * {@code time} column doesn't date it, and that is no fault in a row that fails the filter.
     */
    public RowOutcome outcome(RowOutcome mapped) {
        return mapped instanceof RowOutcome.Filtered ? mapped : mapped.withDefect(error);
    }

    /**
     * The header for staging that the row fails the filter. If the {@code time} column doesn't date it and it has no place
     * in a log, it loses its digest, so that the fold keeps it between its neighbours as it does a tombstone.
     */
    public EventHeader filteredHeader() {
        return error == null || Origin.followsRow(header.origin())
                ? header.as(Observation.Kind.FILTERED)
                : new EventHeader(
                        header.partitionId(),
                        header.offset(),
                        Observation.Kind.FILTERED,
                        header.time(),
                        null,
                        false,
                        null,
                        header.origin());
    }

    /** Whether a capture has left that column out of the event, since no import read it at the time. */
    public boolean wasCapturedWithout(SourceInput input) {
        List<String> leftOut = LeftOutColumns.of(received.record());
        return !leftOut.isEmpty()
                && !EventRows.has(after(), input)
                && input.column().names().stream()
                        .anyMatch(name -> !NestedName.columnsRead(name, leftOut).isEmpty());
    }

    public boolean truncates() {
        return event instanceof Event.Truncate;
    }

    public EventRow messageKey() {
        if (event instanceof Event.Tombstone tombstone) {
            return tombstone.messageKey();
        }
        return event instanceof Event.Change change ? change.messageKey() : EventRow.EMPTY;
    }

    public EventRow after() {
        return event instanceof Event.Change change ? change.after() : EventRow.EMPTY;
    }

    public EventRow before() {
        return event instanceof Event.Change change ? change.before() : EventRow.EMPTY;
    }

    /** The message key that the row had until this event changed its primary key. Empty for other events. */
    public EventRow oldKey() {
        return event instanceof Event.Change change ? change.oldKey() : EventRow.EMPTY;
    }
}
