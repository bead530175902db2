package dev.varve.importworker.stream.intake;

import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.row.SourceInput;
import dev.varve.model.Mapping;
import dev.varve.model.NestedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Finds the business keys that an event names besides that of its row: in its message key, or in its {@code before}
 * row. The business key is the entity's key, and need not be the source's primary key, which the message key holds.
 */
public final class EventKeys {
    /** What Debezium puts in a NOT NULL column of a {@code before} row that the database did not log. */
    private static final Pattern FILLER = Pattern.compile("|0(\\.0*)?|false|1970-01-01([ T]00:00:00Z?)?");

    /** Starts the name of the field by which topic routing tells a message key's table. */
    private static final String ADDED_BY_DEBEZIUM = "__dbz__";

    private final IntakeContext context;
    private final List<SourceInput> inputs;

    public EventKeys(IntakeContext context) {
        this.context = context;
        this.inputs = context.mapper().keyInputs();
    }

    /**
     * Whether the row has all columns that make a business key. A column's former name doesn't count, since it may now
     * be another column's.
     */
    boolean isWithin(EventRow row) {
        for (SourceInput input : inputs) {
            NestedValue.Kind member = row.member(input.column());
            if (!row.states(input.column()) || (member != null && !member.exists())) {
                return false;
            }
        }
        return !row.isEmpty();
    }

    /**
     * Whether the stream must remember which business key the row with that message key holds. It must if the message key
     * doesn't tell. Under a filter it also must if the message key has further columns, as {@code (id, language)} has
     * beside the business key {@code id}: the row that fails is then not always the one that holds the key.
     */
    boolean needsTracking(EventRow messageKey) {
        return !isWithin(messageKey) || (context.mapper().hasFilter() && hasFurtherColumns(messageKey));
    }

    private boolean hasFurtherColumns(EventRow messageKey) {
        long own = messageKey.names().stream()
                .filter(name -> !name.startsWith(ADDED_BY_DEBEZIUM))
                .count();
        return own > inputs.size();
    }

    /** The event's row, with the key's columns from the message key if only that has them. */
    public EventRow row(DatedEvent event) {
        EventRow row = event.after();
        return isWithin(row) || !isWithin(event.messageKey()) ? row : row.filledFrom(event.messageKey());
    }

    /** The business key that each event's row had before it, for the events that tell it themselves. */
    Map<EventId, RowOutcome> earlier(List<DatedEvent> events) throws InterruptedException {
        return map(events, this::earlier);
    }

    /** The business keys that the events' message keys give. */
    public Map<EventId, RowOutcome> ofMessages(List<DatedEvent> events) throws InterruptedException {
        return map(events, DatedEvent::messageKey);
    }

    private Map<EventId, RowOutcome> map(List<DatedEvent> events, Function<DatedEvent, EventRow> rowOf)
            throws InterruptedException {
        List<EventId> ids = new ArrayList<>();
        List<EventRow> rows = new ArrayList<>();
        for (DatedEvent event : events) {
            EventRow row = rowOf.apply(event);
            if (!row.isEmpty()) {
                ids.add(event.eventId());
                rows.add(row);
            }
        }
        Map<EventId, RowOutcome> found = new HashMap<>();
        EventRows keyRows = new EventRows(rows, context.streamImport().source());
        List<RowOutcome> keys =
                context.mapper().mapKeys(keyRows, context.unanswered()).outcomes();
        for (int i = 0; i < ids.size(); i++) {
            found.put(ids.get(i), keys.get(i));
        }
        return found;
    }

    /** The columns from which the row's earlier key follows. Empty if the event has none that can be trusted. */
    private EventRow earlier(DatedEvent event) {
        boolean states = event.header().states();
        if (states && event.oldKey().isEmpty() && event.before().isEmpty()) {
            return EventRow.EMPTY;
        }
        if (isWithin(event.messageKey())) {
            return states ? event.oldKey() : event.messageKey();
        }
        EventRow before = event.before();
        boolean onlyClue = !states && event.messageKey().isEmpty();
        return onlyClue || wasLogged(before, event.messageKey()) ? before : EventRow.EMPTY;
    }

    /** Whether {@code before} has real values in the business key's columns, and no {@link #FILLER}s. */
    private boolean wasLogged(EventRow before, EventRow messageKey) {
        for (SourceInput input : inputs) {
            Mapping.Column column = input.underAnyName();
            String value = before.text(column);
            if (value == null
                    || (!messageKey.has(column) && FILLER.matcher(value).matches())) {
                return false;
            }
        }
        return true;
    }
}
