package dev.varve.events;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.events.cell.Cell;
import dev.varve.events.cell.CellReader;
import dev.varve.events.cell.TypedNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns decoded keys or values into {@link EventRow}s. It is fastest if each has the columns of the one before. */
final class EventRowReader {
    private static final ColumnNames BARE = ColumnNames.of(List.of(""));

    private final CellReader cells;
    private final List<String> names = new ArrayList<>();
    private ColumnNames last = EventRow.EMPTY.columns();

    EventRowReader(CellReader cells) {
        this.cells = cells;
    }

    /** An object's fields become the columns. Any other value becomes one column with the empty name. */
    EventRow read(TypedNode value) {
        JsonNode node = value.node();
        if (value.isNull()) {
            return EventRow.EMPTY;
        }
        if (!node.isObject()) {
            return new EventRow(BARE, new Cell[] {cells.of(node, value.schema())});
        }
        Cell[] row = new Cell[node.size()];
        names.clear();
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            row[names.size()] = cells.of(field.getValue(), value.schema().field(field.getKey()));
            names.add(field.getKey());
        }
        if (!names.equals(last.names())) {
            last = ColumnNames.of(names);
        }
        return new EventRow(last, row, value.schema());
    }
}
