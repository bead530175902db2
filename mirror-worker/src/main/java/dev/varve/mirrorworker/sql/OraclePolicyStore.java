package dev.varve.mirrorworker.sql;

import dev.varve.model.error.Refusal;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.JdbiException;

/**
 * Oracle can't alter a column to or from a {@code CLOB}, so the mirror drops it and adds it again. A policy that hides the
 * column's values would go with it. The mirror's user can't put a policy back, so the copy stops instead.
 */
record OraclePolicyStore(TargetConnection connection, TableSql sql) implements ColumnPrivileges {
    /** The errors for a view that the user may not read: it seems not to exist, or a privilege is missing. */
    private static final Set<Integer> ACCESS_DENIED = Set.of(942, 1031, 41900);

    @Override
    public void beforeChange(ColumnChanges changes) {
        for (String column : changes.madeAnew()) {
            if (hasVpdPolicy(column)) {
                throw wouldLose(column, "VPD");
            }
            if (isRedacted(column)) {
                throw wouldLose(column, "redaction");
            }
        }
    }

    private boolean hasVpdPolicy(String column) {
        return finds(column, """
                SELECT policy_name FROM user_sec_relevant_cols
                WHERE object_name IN (:name, :result, :present) AND sec_rel_column = :hidden""");
    }

    /** Redaction has no catalog view of a user's own objects. */
    private boolean isRedacted(String column) {
        try {
            return finds(column, """
                    SELECT column_name FROM sys.redaction_columns
                    WHERE object_owner = USER AND object_name IN (:name, :result, :present) AND column_name = :hidden""");
        } catch (JdbiException e) {
            if (e.getCause() instanceof SQLException said && ACCESS_DENIED.contains(said.getErrorCode())) {
                throw refusal(
                        column,
                        "and the mirror can't see whether it would lose a redaction policy. Grant its user SELECT ON sys.redaction_columns");
            }
            throw e;
        }
    }

    private boolean finds(String column, String query) {
        Map<String, String> names =
                Map.of("name", sql.table(), "result", sql.resultView(), "present", sql.currentView(), "hidden", column);
        return !connection.texts(query, names).isEmpty();
    }

    private Refusal wouldLose(String column, String kind) {
        return refusal(
                column,
                "and would lose its %s policy. Keep the table's readers out, take the column out of the policy, and put it back when the mirror has caught up"
                        .formatted(kind));
    }

    private Refusal refusal(String column, String rest) {
        return new Refusal("In the table %s, the column %s must be made anew to become or cease to be a CLOB, %s."
                .formatted(sql.dialect().shown(sql.table()), column, rest));
    }
}
