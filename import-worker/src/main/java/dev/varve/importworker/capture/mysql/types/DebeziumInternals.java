package dev.varve.importworker.capture.mysql.types;

import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import io.debezium.relational.Column;
import io.debezium.relational.RelationalDatabaseSchema;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;

/**
 * Reaches into Debezium's private fields, where it has no extension point. If an upgrade renames one, MariaDbValuesTest
 * fails.
 */
@SuppressWarnings("unchecked")
final class DebeziumInternals {
    private static final int COMPRESSED_BLOB = 140;
    private static final int COMPRESSED_VARCHAR = 141;

    private DebeziumInternals() {}

    /** The column as the DDL declared it at this point of the log, with the labels that a converter is not shown. */
    static Column definition(RelationalColumn column) {
        return (Column) read(column, "val$column");
    }

    static void wrapDdlParser(RelationalDatabaseSchema schema, UnaryOperator<DdlParser> wrapper) {
        DdlParser wrapped = wrapper.apply((DdlParser) read(schema, "ddlParser"));
        Failable.run(() -> FieldUtils.writeField(schema, "ddlParser", wrapped, true));
    }

    /** Lets the log's reader read rows with MariaDB's COMPRESSED columns, which are laid out like plain ones. */
    static synchronized void addCompressedTypes() {
        var byCode = (Map<Integer, ColumnType>)
                Failable.get(() -> FieldUtils.readStaticField(ColumnType.class, "INDEX_BY_CODE", true));
        byCode.putIfAbsent(COMPRESSED_BLOB, ColumnType.BLOB);
        byCode.putIfAbsent(COMPRESSED_VARCHAR, ColumnType.VARCHAR);
    }

    private static Object read(Object owner, String field) {
        return Failable.get(() -> FieldUtils.readField(owner, field, true));
    }
}
