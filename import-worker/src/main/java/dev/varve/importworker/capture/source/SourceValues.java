package dev.varve.importworker.capture.source;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks a captured database how it spells and compares values, so that imports can join its tables as it would. */
public interface SourceValues {
    List<SourceColumn> columns(String table) throws SQLException;

    /** What {@link dev.varve.mapping.join.JoinEquality} takes, for a collation that a column names. */
    @Nullable
    String[] weights(String collation) throws SQLException;
}
