package dev.varve.importworker.capture.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import dev.varve.importworker.capture.state.StaleCause;
import io.debezium.relational.RelationalDatabaseSchema;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import java.io.Serializable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Inspects the row events of a binary log's transactions. Rows that Debezium would misread or fail on are taken out of
 * their event, and their table is reported as stale.
 */
final class BinlogRowEvents {
    private final RelationalDatabaseSchema schema;
    private final Tables.TableFilter captured;
    private final Consumer<BinlogNote> notes;

    /** The tables of the present transaction, by the number with which its row events refer to them. */
    private final Map<Long, TableMapEventData> tables = new HashMap<>();

    private final Set<BinlogNote> sent = new HashSet<>();

    BinlogRowEvents(RelationalDatabaseSchema schema, Tables.TableFilter captured, Consumer<BinlogNote> notes) {
        this.schema = schema;
        this.captured = captured;
        this.notes = notes;
    }

    void read(EventData event) {
        if (event instanceof TableMapEventData table) {
            tables.put(table.getTableId(), table);
        } else if (event instanceof WriteRowsEventData insert) {
            if (!isReadable(insert.getTableId(), insert.getIncludedColumns())) {
                insert.setRows(List.of());
            }
        } else if (event instanceof DeleteRowsEventData delete) {
            changed(delete.getTableId(), true, new BitSet());
            if (!isReadable(delete.getTableId(), delete.getIncludedColumns())) {
                delete.setRows(List.of());
            }
        } else if (event instanceof UpdateRowsEventData update) {
            changed(update.getTableId(), false, updatedColumns(update));
            if (!isReadable(update.getTableId(), update.getIncludedColumnsBeforeUpdate())
                    || !isReadable(update.getTableId(), update.getIncludedColumns())) {
                update.setRows(List.of());
            }
        }
    }

    /** Reports each table that the present transaction has written to so far. */
    void markWrittenStale(StaleCause cause) {
        tables.values().forEach(table -> stale(table, cause));
    }

    void endTransaction() {
        tables.clear();
        sent.clear();
    }

    private boolean isReadable(long number, BitSet includedColumns) {
        TableMapEventData table = Objects.requireNonNull(tables.get(number));
        if (!captured.isIncluded(id(table))) {
            return true;
        }
        int columns = table.getColumnTypes().length;
        Table known = schema.tableFor(id(table));
        if (known == null || known.columns().size() != columns) {
            stale(table, StaleCause.UNKNOWN_DEFINITION);
            return false;
        }
        if (includedColumns.cardinality() < columns) {
            stale(table, StaleCause.PARTIAL_ROWS);
            return false;
        }
        return true;
    }

    private static BitSet updatedColumns(UpdateRowsEventData update) {
        BitSet after = update.getIncludedColumns();
        if (!after.equals(update.getIncludedColumnsBeforeUpdate()) || after.cardinality() < after.length()) {
            return after;
        }
        BitSet updated = new BitSet();
        for (Map.Entry<Serializable[], Serializable[]> row : update.getRows()) {
            for (int column = 0; column < row.getKey().length; column++) {
                if (!Objects.deepEquals(row.getKey()[column], row.getValue()[column])) {
                    updated.set(column);
                }
            }
        }
        return updated;
    }

    private void changed(long number, boolean deleted, BitSet updated) {
        TableMapEventData table = Objects.requireNonNull(tables.get(number));
        sendOnce(new BinlogNote.RowsChanged(table.getDatabase(), table.getTable(), deleted, updated));
    }

    private void stale(TableMapEventData table, StaleCause cause) {
        if (captured.isIncluded(id(table))) {
            sendOnce(new BinlogNote.Stale(table.getTable(), cause));
        }
    }

    private void sendOnce(BinlogNote note) {
        if (sent.add(note)) {
            notes.accept(note);
        }
    }

    private static TableId id(TableMapEventData table) {
        return new TableId(table.getDatabase(), null, table.getTable());
    }
}
