package dev.varve.importworker.capture.mysql.types;

import dev.varve.importworker.capture.engine.CastingSnapshotQuery;
import io.debezium.bean.StandardBeanNames;
import io.debezium.bean.spi.BeanRegistry;
import io.debezium.relational.Column;
import io.debezium.relational.RelationalDatabaseSchema;

/** Makes a snapshot select a table's values in the form that the binary log has them in. */
public final class MySqlSnapshotQuery extends CastingSnapshotQuery {
    public static final String NAME = "varve-binlog";

    public MySqlSnapshotQuery() {
        super(NAME, '`');
    }

    @Override
    protected void prepareEngine(BeanRegistry beans) {
        DebeziumInternals.addCompressedTypes();
        DebeziumInternals.wrapDdlParser(
                beans.lookupByName(StandardBeanNames.DATABASE_SCHEMA, RelationalDatabaseSchema.class),
                TolerantDdlParser::new);
    }

    @Override
    protected String select(Column column, String quoted) {
        return switch (MySqlTypes.baseType(column.typeName())) {
            // The server prints a FLOAT with six digits, and the driver makes a date of a YEAR.
            case "FLOAT", "DOUBLE" -> quoted + " * 1e0";
            case "YEAR" -> quoted + " + 0";
            case "DATE", "DATETIME", "TIMESTAMP", "TIME", "ENUM", "SET" -> "CAST(" + quoted + " AS CHAR)";
            // As in the log, also where the server's sql_mode has PAD_CHAR_TO_FULL_LENGTH.
            case "CHAR" -> "RTRIM(" + quoted + ")";
            default -> quoted;
        };
    }
}
