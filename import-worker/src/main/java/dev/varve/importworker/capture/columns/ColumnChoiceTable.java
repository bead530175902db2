package dev.varve.importworker.capture.columns;

import dev.varve.importworker.capture.state.CapturedTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Stores each captured table's {@link ColumnChoice}. */
public final class ColumnChoiceTable {
    private final Handle handle;

    ColumnChoiceTable(Handle handle) {
        this.handle = handle;
    }

    /** {@link ColumnChoice#NONE} for a new table, and for one that an earlier release captured with all its columns. */
    public ColumnChoice of(CapturedTable table) {
        return handle.select("SELECT * FROM stg.column_choice WHERE table_id = ?", table.id())
                .map((row, context) -> new ColumnChoice(
                        row.getInt("model_version"),
                        names(row, "reviewed"),
                        names(row, "left_out"),
                        names(row, "filled"),
                        row.getInt("refills")))
                .findOne()
                .orElse(ColumnChoice.NONE);
    }

    public void save(CapturedTable table, ColumnChoice choice) {
        handle.createUpdate("""
                        INSERT INTO stg.column_choice VALUES (:table, :version, :reviewed, :leftOut, :filled, :refills)
                        ON CONFLICT (table_id) DO UPDATE
                        SET (model_version, reviewed, left_out, filled, refills) =
                            (excluded.model_version, excluded.reviewed, excluded.left_out, excluded.filled, excluded.refills)""")
                .bind("table", table.id())
                .bind("version", choice.modelVersion())
                .bindArray("reviewed", String.class, choice.reviewed())
                .bindArray("leftOut", String.class, choice.leftOut())
                .bindArray("filled", String.class, choice.filled())
                .bind("refills", choice.refills())
                .execute();
    }

    /** Has each source's owner review its tables' new columns before it writes another event. Returns how many tables. */
    public static int requestReview(Handle handle) {
        return handle.execute("UPDATE stg.column_choice SET review_asked = true");
    }

    /** Whether an apply that changed nothing has asked for a review of one of that source's tables. */
    boolean isReviewAsked(String source) {
        return handle.select("""
                        SELECT EXISTS (SELECT FROM stg.column_choice c JOIN stg.captured_table t ON t.id = c.table_id
                                       WHERE t.source = ? AND review_asked)""", source).mapTo(boolean.class).one();
    }

    /** Returns whether a review of the table was asked for, and marks it as answered. */
    boolean takeReviewRequest(CapturedTable table) {
        return handle.execute(
                        "UPDATE stg.column_choice SET review_asked = false WHERE table_id = ? AND review_asked",
                        table.id())
                > 0;
    }

    private static Set<String> names(ResultSet row, String column) throws SQLException {
        return Set.of((String[]) row.getArray(column).getArray());
    }
}
