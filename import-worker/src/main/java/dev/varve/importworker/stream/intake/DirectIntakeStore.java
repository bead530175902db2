package dev.varve.importworker.stream.intake;

import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateStore;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;

/** What an erasure and a correction do to all that an import without joins remembers, which is in three tables. */
public record DirectIntakeStore(StateStore state) {
    public void erase(String key) {
        new RowKeyTable(state).erase(key);
        new MovedRowTable(state).erase(key);
        new StatedInputTable(state).erase(key);
    }

    /** For events that are about to be mapped again. */
    public void remove(Collection<EventId> events) {
        List.of(RowKeyTable.NAME, MovedRowTable.NAME, StatedInputTable.NAME)
                .forEach(table -> state.remove(table, events));
    }

    /** Keeps {@link MovedRowValues} from staging the events in that table, which has the columns key, lane and offset. */
    public void removeMovedRows(String eventTable) {
        new MovedRowTable(state).removeAll(eventTable);
    }

    /** Changes every business key and all encoded values. Each function must leave its own results as they are. */
    public void rewrite(UnaryOperator<String> keys, UnaryOperator<byte[]> values) {
        rewrite(RowKeyTable.NAME, String.class, keys, "key", "before_key", "ended");
        rewrite(MovedRowTable.NAME, String.class, keys, "key", "old_key");
        rewrite(StatedInputTable.NAME, String.class, keys, "key");
        rewrite(RowKeyTable.NAME, byte[].class, values, "\"values\"");
        rewrite(MovedRowTable.NAME, byte[].class, values, "\"values\"", "staged");
    }

    private <T> void rewrite(String table, Class<T> type, UnaryOperator<T> change, String... columns) {
        for (String column : columns) {
            state.rewriter(table, "true").rewrite(column, type, change);
        }
    }
}
