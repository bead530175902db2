package dev.varve.importworker.capture.mysql.types;

import dev.varve.importworker.capture.mysql.binlog.LoggedStatement;
import io.debezium.relational.SystemVariables;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlChanges;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.text.MultipleParsingExceptions;
import io.debezium.text.ParsingException;
import java.util.List;

/** Keeps DDL that Debezium can't parse from stopping a source. */
public record TolerantDdlParser(DdlParser parser) implements DdlParser {
    @Override
    public DdlChanges parse(String logged, Tables tables) {
        String ddl = CompressedColumns.disguise(logged);
        try {
            return parser.parse(ddl, tables);
        } catch (ParsingException | MultipleParsingExceptions asWritten) {
            try {
                return parser.parse(InetColumns.disguise(ddl), tables);
            } catch (ParsingException | MultipleParsingExceptions disguised) {
                return skip(ddl, tables);
            }
        }
    }

    /**
     * Makes Debezium forget the tables that the DDL may have changed, so that none is misread. A captured one is then
     * read again.
     */
    private static DdlChanges skip(String ddl, Tables tables) {
        LoggedStatement statement = new LoggedStatement(ddl);
        if (statement.isTableDdl()) {
            List<TableId> named = tables.tableIds().stream()
                    .filter(table -> statement.mayRedefine(table.table()))
                    .toList();
            named.forEach(tables::removeTable);
        }
        return new DdlChanges();
    }

    @Override
    public void setCurrentDatabase(String database) {
        parser.setCurrentDatabase(database);
    }

    @Override
    public void setCurrentSchema(String schema) {
        parser.setCurrentSchema(schema);
    }

    @Override
    public SystemVariables systemVariables() {
        return parser.systemVariables();
    }
}
