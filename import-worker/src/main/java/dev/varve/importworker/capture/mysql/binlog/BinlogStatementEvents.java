package dev.varve.importworker.capture.mysql.binlog;

import dev.varve.importworker.capture.state.StaleCause;
import io.debezium.relational.RelationalDatabaseSchema;
import io.debezium.relational.TableId;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Reports the captured tables whose rows a statement in a binary log may have changed. Debezium emits no changes for
 * statements.
 */
final class BinlogStatementEvents {
    private final RelationalDatabaseSchema schema;
    private final Consumer<BinlogNote> notes;

    /** The captured tables that Debezium knew before the last statement, until that has been checked. */
    private Set<TableId> knownBefore = Set.of();

    private StaleCause causeIfForgotten = StaleCause.DDL;

    BinlogStatementEvents(RelationalDatabaseSchema schema, Consumer<BinlogNote> notes) {
        this.schema = schema;
        this.notes = notes;
    }

    void read(LoggedStatement statement, String defaultDatabase) {
        knownBefore = Set.copyOf(schema.tableIds());
        causeIfForgotten = statement.mayRemoveTables() ? StaleCause.DDL : StaleCause.UNKNOWN_DEFINITION;
        for (TableId table : knownBefore) {
            if (!table.catalog().equalsIgnoreCase(defaultDatabase) && !statement.names(table.catalog())) {
                continue;
            }
            // Through a trigger, a view or a function, a statement can change tables that it doesn't name.
            if (statement.changesRows()) {
                notes.accept(new BinlogNote.Stale(table.table(), StaleCause.STATEMENT));
            } else if (statement.isTableDdl() && statement.mayRedefine(table.table())) {
                notes.accept(new BinlogNote.Stale(table.table(), StaleCause.DDL));
            }
        }
    }

    /**
     * Reports the tables that Debezium has forgotten, as it does after DDL that it can't parse. Call it once Debezium
     * has processed the last statement.
     */
    void checkDefinitions() {
        for (TableId table : knownBefore) {
            if (schema.tableFor(table) == null) {
                notes.accept(new BinlogNote.Stale(table.table(), causeIfForgotten));
            }
        }
        knownBefore = Set.of();
    }

    /** For an event that doesn't say which tables it is about. */
    void markAllStale(StaleCause cause) {
        schema.tableIds().forEach(table -> notes.accept(new BinlogNote.Stale(table.table(), cause)));
    }
}
