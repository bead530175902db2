package dev.varve.events;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.collect.ObjectArrays;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.varve.events.ColumnNames.Place;
import dev.varve.events.cell.Cell;
import dev.varve.events.cell.FieldSchema;
import dev.varve.events.cell.NestedCells;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Mapping;
import dev.varve.model.NestedValue;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** An immutable row or message key of an event, as {@link Cell}s by column. A mapping reads it through {@link EventRows}. */
public final class EventRow {
    public static final EventRow EMPTY = new EventRow(ColumnNames.of(List.of()), new Cell[0]);

    private static final int BUFFER_BYTES = 256;

    /** In the stored form, the code of a cell whose text is followed by its {@link Cell#memberKinds}. */
    private static final byte DECLARED_JSON = 'J';

    private final ColumnNames columns;
    private final Cell[] cells;

    private final FieldSchema schema;

    EventRow(ColumnNames columns, Cell[] cells) {
        this(columns, cells, FieldSchema.NONE);
    }

    EventRow(ColumnNames columns, Cell[] cells, FieldSchema schema) {
        this.columns = columns;
        this.cells = cells;
        this.schema = schema;
    }

    private EventRow(List<String> names, List<Cell> cells) {
        this(ColumnNames.of(names), cells.toArray(Cell[]::new));
    }

    /** A row with one cell for each name. */
    public static EventRow of(List<String> names, List<Cell> cells) {
        return new EventRow(names, cells);
    }

    public static EventRow fromBytes(byte[] stored) {
        List<String> names = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        try {
            CodedInputStream in = CodedInputStream.newInstance(stored);
            while (!in.isAtEnd()) {
                names.add(in.readString());
                cells.add(readCell(in));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new EventRow(names, cells);
    }

    /** The stored form: for each column its name, its kind's code and its text. Texts are UTF-8, after their length. */
    public byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(BUFFER_BYTES);
        try {
            CodedOutputStream out = CodedOutputStream.newInstance(bytes, BUFFER_BYTES);
            for (int i = 0; i < cells.length; i++) {
                out.writeStringNoTag(names().get(i));
                writeCell(cells[i].storable(), out);
            }
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static Cell readCell(CodedInputStream in) throws IOException {
        byte code = in.readRawByte();
        String text = in.readString();
        if (code != DECLARED_JSON) {
            return new Cell(Cell.Kind.of(code), text);
        }
        Map<String, Cell.Kind> kinds = new TreeMap<>();
        for (int left = in.readUInt32(); left > 0; left--) {
            kinds.put(in.readString(), Cell.Kind.of(in.readRawByte()));
        }
        return new Cell(Cell.Kind.JSON, text, kinds);
    }

    private static void writeCell(Cell cell, CodedOutputStream out) throws IOException {
        Map<String, Cell.Kind> kinds = cell.memberKinds();
        out.writeRawByte(kinds == null ? cell.kind().code() : DECLARED_JSON);
        out.writeStringNoTag(cell.text());
        if (kinds != null) {
            out.writeUInt32NoTag(kinds.size());
            for (Map.Entry<String, Cell.Kind> member : kinds.entrySet()) {
                out.writeStringNoTag(member.getKey());
                out.writeRawByte(member.getValue().code());
            }
        }
    }

    public boolean isEmpty() {
        return cells.length == 0;
    }

    /** A message key that is one bare value has one column, with the empty name. */
    public List<String> names() {
        return columns.names();
    }

    /** The columns that its event's schema lists; none without a schema, and none in a row that was stored. */
    public Set<String> declaredColumns() {
        return schema.fields().keySet();
    }

    /** Its event's schema. Events with one schema mostly share one instance. A row that was stored has none. */
    public FieldSchema schema() {
        return schema;
    }

    /** Whether some value came without a schema. Unlike {@link #declaredColumns}, this also works for a stored row. */
    public boolean hasUntypedValues() {
        return Arrays.stream(cells).anyMatch(cell -> cell.kind() == Cell.Kind.STRING || cell.kind() == Cell.Kind.WHOLE);
    }

    /** The column's cell; null if the row lacks the column, or has several that match it. */
    public @Nullable Cell cell(Mapping.Column column) {
        NestedCells nested = new NestedCells();
        Place place = choose(columns.find(column), nested);
        return place == null || place.indexes().length > 1 ? null : cell(place, nested);
    }

    /** What a stated column holds at a name that reaches into it. Null if the name means no such thing in this row. */
    public NestedValue.@Nullable Kind member(Mapping.Column column) {
        List<Place> places = columns.find(column);
        if (places.isEmpty() || places.get(0).path() == null) {
            return null;
        }
        NestedCells nested = new NestedCells();
        return member(Objects.requireNonNull(choose(places, nested)), nested);
    }

    /**
     * Whether the name reaches into a value whose members no schema fixes. A member that such a value lacks is null,
     * and is no sign that the event is older than a rename.
     */
    public boolean isFreeForm(Mapping.Column column) {
        List<Place> places = columns.find(column);
        return !places.isEmpty()
                && places.get(0).path() != null
                && cells[places.get(0).indexes()[0]].memberKinds() == null;
    }

    /** This row with one more column. */
    public EventRow with(String name, Cell cell) {
        List<String> names = new ArrayList<>(names());
        names.add(name);
        return new EventRow(columns.with(names), ObjectArrays.concat(cells, cell));
    }

    /** This row without the columns of exactly those names. */
    public EventRow without(Set<String> unwanted) {
        if (unwanted.isEmpty()) {
            return this;
        }
        List<String> names = new ArrayList<>();
        List<Cell> kept = new ArrayList<>();
        for (int i = 0; i < cells.length; i++) {
            if (!unwanted.contains(names().get(i))) {
                names.add(names().get(i));
                kept.add(cells[i]);
            }
        }
        return new EventRow(columns.with(names), kept.toArray(Cell[]::new));
    }

    /** Whether the row has that column, even if only with a placeholder. Of a nested value, its column counts. */
    public boolean has(Mapping.Column column) {
        return !columns.find(column).isEmpty();
    }

    /** Whether the row gives that column a value or null. */
    public boolean states(Mapping.Column column) {
        List<Place> places = columns.find(column);
        return !places.isEmpty() && cells[places.get(0).indexes()[0]].stated();
    }

    /** The column's value as text. Null if it is null, is not stated or can't be read. */
    public @Nullable String text(Mapping.Column column) {
        String text = new EventRows(List.of(this)).read(column, ValueType.TEXT, new RowErrors())[0];
        return ValueText.stated(text) ? text : null;
    }

    /** Each column's {@link #text}, to show the row to a user. */
    public Map<String, @Nullable String> texts() {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        names().forEach(name -> texts.put(name, text(Mapping.Column.named(name))));
        return texts;
    }

    /** The columns that the row states, to show a reject. A value that can't be read appears as it came. */
    public Map<String, @Nullable String> statedTexts() {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        for (int i = 0; i < cells.length; i++) {
            String name = names().get(i);
            if (cells[i].stated() && !name.isEmpty() && !name.endsWith(ColumnNames.ANY)) {
                String text = text(Mapping.Column.named(name));
                texts.put(name, text != null || cells[i].kind() == Cell.Kind.NULL ? text : cells[i].text());
            }
        }
        return texts;
    }

    /** A JSON array of the values in the order of their names: equal for equal message keys. */
    public String identity() {
        StringBuilder text = new StringBuilder("[");
        for (int index : columns.sorted()) {
            text.append(text.length() > 1 ? "," : "");
            if (cells[index].kind() == Cell.Kind.NULL) {
                text.append("null");
            } else {
                JsonStringEncoder.getInstance().quoteAsString(cells[index].text(), text.append('"'));
                text.append('"');
            }
        }
        return text.append(']').toString();
    }

    /** This row, with the earlier row's value in each column that it lacks or does not state. */
    public EventRow filledFrom(EventRow earlier) {
        if (columns.equals(earlier.columns)) {
            Cell[] filled = new Cell[cells.length];
            Arrays.setAll(filled, i -> cells[i].stated() ? cells[i] : earlier.cells[i]);
            return new EventRow(columns, filled, schema);
        }
        List<String> names = new ArrayList<>(names());
        List<Cell> filled = new ArrayList<>(List.of(cells));
        for (int i = 0; i < earlier.cells.length; i++) {
            String name = earlier.names().get(i);
            int index = names().indexOf(name);
            if (index < 0) {
                names.add(name);
                filled.add(earlier.cells[i]);
            } else if (!cells[index].stated()) {
                filled.set(index, earlier.cells[i]);
            }
        }
        return new EventRow(columns.with(names), filled.toArray(Cell[]::new), schema);
    }

    /** This row and the partner's columns as {@code alias.column}; without a partner, each such column is null. */
    public EventRow joined(String alias, @Nullable EventRow partner) {
        List<String> names = new ArrayList<>(names());
        List<Cell> joined = new ArrayList<>(List.of(cells));
        if (partner == null) {
            names.add(alias + ColumnNames.ANY);
            joined.add(Cell.NULL);
        } else {
            partner.names().forEach(name -> names.add(alias + "." + name));
            joined.addAll(List.of(partner.cells));
        }
        return new EventRow(columns.joined(alias, names), joined.toArray(Cell[]::new));
    }

    /** This row with the function applied to each column's name and cell. It is the same instance if nothing changes. */
    public EventRow withCells(BiFunction<String, Cell, Cell> change) {
        Cell[] changed = new Cell[cells.length];
        Arrays.setAll(changed, i -> change.apply(names().get(i), cells[i]));
        return Arrays.equals(changed, cells) ? this : new EventRow(columns, changed, schema);
    }

    /** This row with its {@code char(n)} values as plain text, so that their padding counts as part of them. */
    public EventRow withPadding() {
        return withCells(
                (name, cell) -> cell.kind() == Cell.Kind.PADDED ? new Cell(Cell.Kind.TEXT, cell.text()) : cell);
    }

    ColumnNames columns() {
        return columns;
    }

    /** Of the places that a mapping's names lead to, the first that has a value, or else the first of all. */
    @Nullable
    Place choose(List<Place> places, NestedCells nested) {
        for (int i = 0; places.size() > 1 && i < places.size(); i++) {
            NestedValue.Kind found = member(places.get(i), nested);
            if (found == null || found.exists()) {
                return places.get(i);
            }
        }
        return places.isEmpty() ? null : places.get(0);
    }

    Cell cell(Place place, NestedCells nested) {
        Cell cell = cells[place.indexes()[0]];
        return place.path() == null ? cell : nested.cell(cell, place.path());
    }

    private NestedValue.@Nullable Kind member(Place place, NestedCells nested) {
        Cell parent = cells[place.indexes()[0]];
        return place.path() == null || !parent.stated()
                ? null
                : nested.find(parent, place.path()).kind();
    }

    Cell cell(int index) {
        return cells[index];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EventRow row && columns.equals(row.columns) && Arrays.equals(cells, row.cells);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(cells);
    }
}
