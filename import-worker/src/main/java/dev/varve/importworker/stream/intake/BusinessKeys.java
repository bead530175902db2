package dev.varve.importworker.stream.intake;

import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceInput;
import dev.varve.model.Mapping;
import dev.varve.model.Source;
import dev.varve.model.value.ValueType;
import dev.varve.model.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds what events tell of business keys apart from their rows. */
public final class BusinessKeys {
    /** What Debezium puts in a NOT NULL column of a {@code before} row that the database did not log. */
    private static final Pattern FILLER = Pattern.compile("|0(\\.0*)?|false|1970-01-01([ T]00:00:00Z?)?");

    private final Mapper mapper;
    private final Source.Topics source;
    private final List<SourceInput> inputs;

    public BusinessKeys(Mapper mapper, Source.Topics source) {
        this.source = source;
        this.mapper = mapper;
        this.inputs = mapper.keyInputs();
    }

    /** Whether the row has all that makes a business key. A former name doesn't count: it may be another column. */
    boolean within(EventRow row) {
        for (SourceInput input : inputs) {
            if (!row.states(input.column())) {
                return false;
            }
        }
        return !row.isEmpty();
    }

    /** The event's row, which may leave its key's columns to the message key. */
    EventRow row(DatedEvent arrival) {
        EventRow row = arrival.after();
        return within(row) || !within(arrival.messageKey()) ? row : row.filledFrom(arrival.messageKey());
    }

    /** The business key that each event's row had before it, as far as the event alone tells. */
    Map<EventId, RowOutcome> earlier(List<DatedEvent> arrivals, Runnable unanswered) throws InterruptedException {
        return map(arrivals, this::earlier, unanswered);
    }

    /** The business keys that the events' message keys give. */
    public Map<EventId, RowOutcome> ofMessages(List<DatedEvent> arrivals, Runnable unanswered)
            throws InterruptedException {
        return map(arrivals, DatedEvent::messageKey, unanswered);
    }

    private Map<EventId, RowOutcome> map(
            List<DatedEvent> arrivals, Function<DatedEvent, EventRow> rowOf, Runnable unanswered)
            throws InterruptedException {
        List<EventId> slots = new ArrayList<>();
        List<EventRow> rows = new ArrayList<>();
        for (DatedEvent arrival : arrivals) {
            EventRow row = rowOf.apply(arrival);
            if (!row.isEmpty()) {
                slots.add(arrival.received().eventId());
                rows.add(row);
            }
        }
        Map<EventId, RowOutcome> found = new HashMap<>();
        List<RowOutcome> keys =
                mapper.mapKeys(new EventRows(rows, source), unanswered).outcomes();
        for (int i = 0; i < slots.size(); i++) {
            found.put(slots.get(i), keys.get(i));
        }
        return found;
    }

    private EventRow earlier(DatedEvent arrival) {
        boolean states = arrival.header().states();
        if (states && arrival.oldKey().isEmpty() && arrival.before().isEmpty()) {
            return EventRow.EMPTY;
        }
        if (within(arrival.messageKey())) {
            return states ? arrival.oldKey() : arrival.messageKey();
        }
        EventRow before = arrival.before();
        boolean onlyClue = !states && arrival.messageKey().isEmpty();
        return onlyClue || trusted(before, arrival.messageKey()) ? before : EventRow.EMPTY;
    }

    private boolean trusted(EventRow before, EventRow messageKey) {
        EventRows rows = new EventRows(List.of(before));
        for (SourceInput input : inputs) {
            Mapping.Column column = input.underAnyName();
            String value = rows.read(column, ValueType.TEXT, new RowErrors())[0];
            if (value == null
                    || !Values.stated(value)
                    || (!messageKey.has(column) && FILLER.matcher(value).matches())) {
                return false;
            }
        }
        return true;
    }
}
