package dev.varve.importworker.capture.state;

import org.jspecify.annotations.Nullable;

/** Why a table is stale: its rows may differ from what the log has said of them. The constants' names are stored. */
public enum StaleCause {
    /** A change of a parent table may have set off a foreign key's CASCADE or SET NULL. */
    CASCADE(null),
    /** DDL can change rows too, as when it truncates a partition or swaps two tables. */
    DDL(null),
    /**
     * An XA transaction ended that was prepared before the table was streamed, or whose commit may have set off a
     * cascade.
     */
    XA(null),
    STATEMENT("a session logged statements instead of rows (keep its binlog_format at ROW)"),
    PARTIAL_ROWS(
            "a session logged rows in part or compressed (keep its binlog_row_image at FULL, and compression off)"),
    ROLLBACK("a transaction that also changed a non-transactional table was rolled back after its rows were logged,"
            + " so they may even have versions that never held"),
    PUBLICATION("its publication was altered, left changes out, or lacked the table for a time"),
    INCIDENT("the server reported that its log lacks events"),
    /** The table leaves the stream, and joins it again with its present definition. */
    UNKNOWN_DEFINITION("the table was changed by DDL that Debezium can't parse, or that the log lacks");

    private final @Nullable String warning;

    StaleCause(@Nullable String warning) {
        this.warning = warning;
    }

    /** The reason that the warning on the imports' jobs gives. Null for an ordinary event, which gets no warning. */
    public @Nullable String warning() {
        return warning;
    }
}
