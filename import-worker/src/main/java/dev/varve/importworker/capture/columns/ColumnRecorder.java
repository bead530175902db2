package dev.varve.importworker.capture.columns;

import dev.varve.importworker.capture.source.SourceColumn;
import dev.varve.importworker.capture.source.SourceValues;
import dev.varve.importworker.capture.state.CaptureReaders;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Stores how a source spells and compares its columns, for the imports that read them. */
public final class ColumnRecorder {
    private final Handle handle;
    private final String source;

    public ColumnRecorder(Handle handle, String source) {
        this.handle = handle;
        this.source = source;
    }

    /** A column that is gone stays stored, since the table's topic and the kept rows of joins still have it. */
    public void follow(Table table, SourceValues values, CaptureReaders readers) throws SQLException {
        Map<String, SourceColumn> stored = SourceColumnStore.of(handle, table.topic());
        List<SourceColumn> changed = values.columns(table.name()).stream()
                .filter(column -> !column.equals(stored.get(column.name())))
                .toList();
        if (changed.isEmpty()) {
            return;
        }
        for (SourceColumn column : changed) {
            if (column.collation() != null) {
                storeCollation(column.collation(), values);
            }
        }
        handle.useTransaction(transaction -> {
            changed.forEach(column -> store(transaction, table, column));
            readers.columnsChanged(
                    transaction,
                    table.topic(),
                    changed.stream().map(SourceColumn::name).toList());
        });
    }

    private void storeCollation(String name, SourceValues values) throws SQLException {
        if (handle.select("SELECT 1 FROM stg.source_collation WHERE source = ? AND name = ?", source, name)
                .mapTo(int.class)
                .findOne()
                .isEmpty()) {
            handle.execute(
                    "INSERT INTO stg.source_collation (source, name, weights) VALUES (?, ?, ?)",
                    source,
                    name,
                    values.weights(name));
        }
    }

    private static void store(Handle transaction, Table table, SourceColumn column) {
        transaction
                .createUpdate("""
                        INSERT INTO stg.source_column
                        VALUES (:table, :name, :kind, :precedence, :padSpace, :collation)
                        ON CONFLICT (table_id, name) DO UPDATE
                        SET kind = excluded.kind, precedence = excluded.precedence, pad_space = excluded.pad_space,
                            collation_name = excluded.collation_name""")
                .bind("table", table.id())
                .bindMethods(column)
                .execute();
    }
}
