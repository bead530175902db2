package dev.varve.importworker.stream.event;

import dev.varve.events.Event;
import dev.varve.events.EventRow;
import dev.varve.events.SourceInfo;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.stream.sourcetable.TopicTableStore;
import dev.varve.importworker.stream.state.EventHeader;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An event with the time that its import gives it.
 *
 * @param error why it must be rejected; the event then holds what could be read, which may tell its key
 */
public record DatedEvent(
        ReceivedRecord received,
        Event event,
        SourceInfo source,
        EventHeader header,
        @Nullable String error) {

    /** With that table in its origin. */
    public DatedEvent inTable(long table) {
        return table == Origin.UNKNOWN_TABLE
                ? this
                : new DatedEvent(received, event, source, header.inTable(table), error);
    }

    /** A tombstone, or a delete that flattening turned into one. */
    public boolean valueless() {
        return received.record().value() == null;
    }

    /**
     * What tells the row of that message key from others. Shards may number their rows alike, so it names the event's
     * table, unless that is the first that was read from its topic.
     */
    public String rowIdentity(EventRow key) {
        long table = Origin.tableOf(header.origin());
        return table == Origin.UNKNOWN_TABLE || table == TopicTableStore.FIRST_TABLE
                ? key.identity()
                : key.identity() + table;
    }

    public DatedEvent withRows(UnaryOperator<EventRow> change) {
        return new DatedEvent(received, event.withRows(change), source, header, error);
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

    public EventRow oldKey() {
        return event instanceof Event.Change change ? change.oldKey() : EventRow.EMPTY;
    }
}
