package dev.varve.importworker.stream.join;

import dev.varve.events.EventRow;
import dev.varve.events.cell.Cell;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.spool.TextSpool;
import dev.varve.model.Names;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The source rows that one step of a join holds, with all their past. After the first megabytes, their long values
 * wait on disk and empty cells stand in for them. The values that the joins compare always stay in memory.
 */
final class RowSpillBuffer implements AutoCloseable {
    /** The memory that an event takes as a state, a span and a joined row's entry, and that a cell takes, without texts. */
    static final int EVENT_BYTES = 900;

    private static final int CELL_BYTES = 80;

    private static final int LONG_TEXT = 64;
    private static final long TEXT_IN_MEMORY = 16 << 20;

    private final List<String> joinColumns;
    private final Map<String, Boolean> compared = new HashMap<>();
    private final IdentityHashMap<Cell, TextSpool.Place> standIns = new IdentityHashMap<>();
    private final TextSpool spool;
    private final MemoryBudget budget;
    private long textInMemory;

    /** It closes the budget. */
    RowSpillBuffer(List<Side> sides, SpoolFolder folder, MemoryBudget budget) {
        this.joinColumns = sides.stream()
                .flatMap(side -> side.conditions().stream())
                .flatMap(condition -> Stream.of(condition.left(), condition.right()))
                .flatMap(column -> column.names().stream())
                .toList();
        this.spool = new TextSpool(folder);
        this.budget = budget;
    }

    /** Counts an event against the budget, before its row if it has one. */
    void addEvent() {
        budget.spend(EVENT_BYTES);
    }

    /** The row as it is to be held. */
    EventRow add(EventRow row) {
        return row.withCells((name, cell) -> {
            budget.spend(CELL_BYTES);
            if (textInMemory < TEXT_IN_MEMORY || cell.text().length() < LONG_TEXT || isCompared(name)) {
                textInMemory += cell.text().length();
                budget.spend(cell.text().length());
                return cell;
            }
            Cell standIn = new Cell(cell.kind(), "");
            standIns.put(standIn, spool.add(cell.text()));
            return standIn;
        });
    }

    /** A row that is made of held ones, with its real values. */
    EventRow whole(EventRow row) {
        return standIns.isEmpty()
                ? row
                : row.withCells((name, cell) -> {
                    TextSpool.Place place = standIns.get(cell);
                    return place == null ? cell : new Cell(cell.kind(), spool.read(place));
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
                        .anyMatch(name -> !Names.matches(name, List.of(column)).isEmpty()));
    }
}
