package dev.varve.importworker.capture.source;

import org.jspecify.annotations.Nullable;

/**
 * How a source spells and compares the values of a column.
 *
 * @param precedence when two text columns are compared, the rules of the one with the higher number apply; 0 for a
 *     column that is not text
 * @param padSpace whether comparisons ignore spaces at the end
 * @param collation null if texts are equal only when their characters are
 */
public record SourceColumn(
        String name,
        Kind kind,
        int precedence,
        boolean padSpace,
        @Nullable String collation) {

    /** The types that Varve's first release spelled differently than it does now. The constants' names are stored. */
    public enum Kind {
        /** PostgreSQL's {@code char(n)}. */
        PADDED,
        /** PostgreSQL's timestamps, with or without a zone. */
        TIMESTAMP,
        ENUM,
        SET,
        FLOAT,
        /** A NOT NULL date of MySQL or MariaDB, which is null only when it is a zero date. */
        REQUIRED_DATE,
        REQUIRED_YEAR,
        OTHER
    }
}
