package dev.varve.importworker.stream.join;

import dev.varve.events.EventRow;
import dev.varve.events.cell.Cell;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.importworker.spool.TextSpool;
import dev.varve.model.NestedName;
import dev.varve.platform.spool.SpoolFolder;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Holds the source rows of one step of a join, with all their past, within a memory budget. After the first megabytes,
 * long values wait on disk and empty cells stand in for them. The values that the joins compare always stay in memory.
 */
final class RowSpillBuffer implements AutoCloseable {
    /** The memory that an event takes as a state, a span and a joined row's entry, without its cells. */
    static final int EVENT_BYTES = 900;

    /** The memory that a cell takes without its text. */
    private static final int CELL_BYTES = 80;

    private static final int LONG_TEXT = 64;
    private static final long TEXT_IN_MEMORY = 16 << 20;

    private final List<String> joinColumns;
    private final Map<String, Boolean> compared = new HashMap<>();
    private final IdentityHashMap<Cell, TextSpool.Place> standIns = new IdentityHashMap<>();
    private final TextSpool spool;
    private final MemoryBudget budget;
    private long textInMemory;

    /** Closing the buffer closes the budget. */
    RowSpillBuffer(List<JoinSide> sides, SpoolFolder folder, MemoryBudget budget) {
        this.joinColumns = sides.stream()
                .flatMap(side -> side.conditions().stream())
                .flatMap(condition -> Stream.of(condition.left(), condition.right()))
                .flatMap(column -> column.names().stream())
                .toList();
        this.spool = new TextSpool(folder);
        this.budget = budget;
    }

    /** Counts an event against the budget. Its row, if it has one, must then be given to {@link #add}. */
    void addEvent() {
        budget.spend(EVENT_BYTES);
    }

    /** Returns the row to hold in its place, which may have stand-ins. */
    EventRow add(EventRow row) {
        return row.withCells((name, cell) -> {
            budget.spend(CELL_BYTES);
            if (textInMemory < TEXT_IN_MEMORY || cell.text().length() < LONG_TEXT || isCompared(name)) {
                textInMemory += cell.text().length();
                budget.spend(cell.text().length());
                return cell;
            }
            Cell standIn = cell.withText("");
            standIns.put(standIn, spool.add(cell.text()));
            return standIn;
        });
    }

    /** Puts the real values back into a row that was made from held ones. */
    EventRow whole(EventRow row) {
        return standIns.isEmpty()
                ? row
                : row.withCells((name, cell) -> {
                    TextSpool.Place place = standIns.get(cell);
                    return place == null ? cell : cell.withText(spool.read(place));
                });
    }

    @Override
    public void close() {
        budget.close();
        spool.close();
    }

    private boolean isCompared(String column) {
        return compared.computeIfAbsent(
                column,
                unused -> joinColumns.stream()
                        .anyMatch(name ->
                                !NestedName.columnsRead(name, List.of(column)).isEmpty()));
    }
}
