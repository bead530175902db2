package dev.varve.events;

import dev.varve.events.ColumnNames.Place;
import dev.varve.events.cell.Cell;
import dev.varve.events.cell.NestedCells;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Mapping;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Events' rows, for a mapping to read column by column. A row that lacks a column leaves its value unstated, not null. */
public final class EventRows implements SourceRows {
    private final List<EventRow> rows;
    private final ZoneId zone;
    private final boolean debezium;
    private final NestedCells nested = new NestedCells();

    public EventRows(List<EventRow> rows, Source.Topics source) {
        this(rows, source.zone(), source.format() == Source.Topics.Format.DEBEZIUM);
    }

    /** For rows that are read only as text, which no time zone changes. */
    EventRows(List<EventRow> rows) {
        this(rows, ZoneOffset.UTC, false);
    }

    private EventRows(List<EventRow> rows, ZoneId zone, boolean debezium) {
        this.rows = rows;
        this.zone = zone;
        this.debezium = debezium;
    }

    @Override
    public ZoneId zone() {
        return zone;
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public @Nullable String[] read(Mapping.Column column, ValueType type, RowErrors errors) {
        return read(new SourceInput(column, type), errors);
    }

    /** Whether the row has the input's column, under a name that {@link #read(SourceInput, RowErrors)} would take. */
    public static boolean has(EventRow row, SourceInput input) {
        return row.has(columnFor(row, input));
    }

    /**
     * Decides whether a renamed column's former names count. Without a schema, a missing field may simply be left out
     * of this event, so a field with a former name must not stand in for it. The key is an exception, since an event
     * without it would be rejected.
     */
    private static Mapping.Column columnFor(EventRow row, SourceInput input) {
        return input.ofKey() || (!row.declaredColumns().isEmpty() && !row.isFreeForm(input.column()))
                ? input.underAnyName()
                : input.column();
    }

    @Override
    public @Nullable String[] read(SourceInput input, RowErrors errors) {
        Mapping.Column column = input.column();
        ValueType type = input.type();
        boolean renamed = !input.formerNames().isEmpty();
        @Nullable String[] values = new String[rows.size()];
        ColumnNames columns = EventRow.EMPTY.columns();
        List<Place> found = List.of();
        for (int i = 0; i < values.length; i++) {
            EventRow row = rows.get(i);
            if (renamed || !row.columns().equals(columns)) {
                columns = row.columns();
                found = columns.find(columnFor(row, input));
            }
            Place place = row.choose(found, nested);
            if (place == null) {
                values[i] = ValueText.UNSTATED;
            } else if (place.indexes().length > 1) {
                errors.add(i, ambiguity(column, row, place.indexes()), column.names());
            } else {
                Cell cell = row.cell(place, nested);
                try {
                    boolean utc = type == ValueType.TIMESTAMP && countsFromUtc(cell, row, place);
                    values[i] = cell.as(type, column, utc ? ZoneOffset.UTC : zone);
                } catch (Refusal e) {
                    String name = ValueText.storable(row.names().get(place.indexes()[0]));
                    String read = place.path() == null ? name : name + "." + place.path();
                    String colon = cell.kind() == Cell.Kind.UNREACHABLE ? " " : ": ";
                    errors.add(i, "column " + read + colon + e.getMessage(), List.of(name));
                }
            }
        }
        return values;
    }

    /**
     * Whether a whole number without a schema counts from 1970 in UTC. In plain JSON it does. In Debezium's events a
     * table's column counts in local time, and only the fields that flattening adds, such as {@code __source_ts_ms},
     * count in UTC.
     */
    private boolean countsFromUtc(Cell cell, EventRow row, Place place) {
        String name = row.names().get(place.indexes()[0]);
        return cell.kind() == Cell.Kind.WHOLE
                && (!debezium || name.startsWith(ColumnNames.ADDED) || name.contains("." + ColumnNames.ADDED));
    }

    private static String ambiguity(Mapping.Column column, EventRow row, int[] found) {
        return Arrays.stream(found)
                        .mapToObj(index -> BadValue.quote(row.names().get(index)))
                        .collect(Collectors.joining(" and ", "the columns ", " each match "))
                + String.join(" or ", column.names()) + "; give the exact name in the import's mappings";
    }
}
