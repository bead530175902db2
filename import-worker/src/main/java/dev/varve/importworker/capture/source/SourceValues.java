package dev.varve.importworker.capture.source;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks a captured database how it spells and compares values, so that imports can join its tables as it would. */
public interface SourceValues {
    List<SourceColumn> columns(String table) throws SQLException;

    /**
     * By code point, the weight of each character in a collation that a column names. Texts are equal if their weights
     * are.
     */
    @Nullable
    String[] weights(String collation) throws SQLException;
}
