package dev.varve.importworker.capture.mysql.binlog;

import java.util.BitSet;

/**
 * A foreign key whose CASCADE or SET NULL changes rows without any event in the binary log.
 *
 * @param database that of the parent table
 * @param onUpdateOf the parent's columns, counted from 0, whose change sets it off
 */
public record Cascade(String name, String database, String parent, boolean onDelete, BitSet onUpdateOf) {

    boolean isSetOffBy(BinlogNote.RowsChanged rows) {
        return database.equalsIgnoreCase(rows.database())
                && parent.equalsIgnoreCase(rows.table())
                && ((rows.deleted() && onDelete) || rows.updated().intersects(onUpdateOf));
    }
}
