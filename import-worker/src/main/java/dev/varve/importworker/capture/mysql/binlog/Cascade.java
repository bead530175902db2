package dev.varve.importworker.capture.mysql.binlog;

import java.util.BitSet;

/**
 * A foreign key whose CASCADE or SET NULL changes rows without any event in the binary log.
 *
 * @param database that of the parent table
 * @param onUpdateOf the parent's columns, counted from 0, whose change sets it off
 */
public record Cascade(String name, String database, String parent, boolean onDelete, BitSet onUpdateOf) {
    public boolean isSetOffBy(String changedDatabase, String changedTable, boolean deleted, BitSet updated) {
        return database.equalsIgnoreCase(changedDatabase)
                && parent.equalsIgnoreCase(changedTable)
                && ((deleted && onDelete) || updated.intersects(onUpdateOf));
    }
}
