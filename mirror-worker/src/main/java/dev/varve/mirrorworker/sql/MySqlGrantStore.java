package dev.varve.mirrorworker.sql;

import dev.varve.model.error.Refusal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.JdbiException;

/**
 * In MySQL and MariaDB a grant on a column belongs to its name. If {@code salary} is renamed to {@code note}, all who could
 * read the former {@code note} can read the salaries. The mirror's user can't move a grant, so the copy stops instead.
 */
record MySqlGrantStore(TargetConnection connection, TableSql sql) implements ColumnPrivileges {
    private static final String RIGHT = "SELECT (Db, Table_name, Column_name) ON mysql.columns_priv";

    /** The errors for a table and for a column that the user may not read. */
    private static final Set<Integer> ACCESS_DENIED = Set.of(1142, 1143);

    @Override
    public void beforeChange(ColumnChanges changes) {
        List<String> names = changes.newlyGivenNames();
        if (names.isEmpty()) {
            return;
        }
        Optional<Set<String>> granted = grantedColumns();
        for (String name : names) {
            if (granted.isEmpty()) {
                throw refusal(
                        name,
                        "and the mirror can't see whether a grant on that name is left from an earlier one. Grant its user "
                                + RIGHT);
            }
            if (granted.get().contains(name)) {
                throw refusal(
                        name,
                        "and a grant on the table or on one of its views would pass to it. Revoke the grants on %s, and give them again when the mirror has caught up"
                                .formatted(name));
            }
        }
    }

    /** Empty if the user may not know. {@code information_schema} would show just its own grants, without a word. */
    private Optional<Set<String>> grantedColumns() {
        try {
            return Optional.of(Set.copyOf(connection.texts(
                    """
                    SELECT lower(Column_name) FROM mysql.columns_priv
                    WHERE lower(Db) = lower(:schema) AND lower(Table_name) IN (:table, :result, :current)""",
                    Map.of(
                            "schema",
                            sql.dialect().schema(),
                            "table",
                            sql.table(),
                            "result",
                            sql.resultView(),
                            "current",
                            sql.currentView()))));
        } catch (JdbiException e) {
            if (e.getCause() instanceof SQLException said && ACCESS_DENIED.contains(said.getErrorCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Refusal refusal(String name, String rest) {
        return new Refusal("In the table %s, the name %s goes to a new or renamed column, %s."
                .formatted(sql.dialect().shown(sql.table()), name, rest));
    }
}
