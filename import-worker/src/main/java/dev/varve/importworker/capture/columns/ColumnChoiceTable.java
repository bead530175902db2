package dev.varve.importworker.capture.columns;

import dev.varve.importworker.capture.state.CapturedTable;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** Stores each captured table's {@link ColumnChoice}. */
public record ColumnChoiceTable(Handle handle) {
    /** {@link ColumnChoice#NONE} for a new table, and for one that an earlier release captured with all its columns. */
    ColumnChoice of(CapturedTable table) {
        return handle.select("SELECT * FROM stg.column_choice WHERE table_id = ?", table.id())
                .map(ConstructorMapper.of(ColumnChoice.class))
                .findOne()
                .orElse(ColumnChoice.NONE);
    }

    void save(CapturedTable table, ColumnChoice choice) {
        handle.createUpdate("""
                        INSERT INTO stg.column_choice VALUES (:table, :modelVersion, :reviewed, :leftOut, :filled, :refills)
                        ON CONFLICT (table_id) DO UPDATE
                        SET (model_version, reviewed, left_out, filled, refills) =
                            (excluded.model_version, excluded.reviewed, excluded.left_out, excluded.filled, excluded.refills)""").bind("table", table.id()).bindMethods(choice).execute();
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
}
