package dev.varve.importworker.capture.source;

import org.jspecify.annotations.Nullable;

/**
 * How a source spells and compares the values of a column.
 *
 * @param precedence of two text columns that are compared, the one with the higher number says how; 0 if it is no text
 * @param padSpace whether spaces at the end are ignored
 * @param collation null where equal means the same characters
 */
public record SourceColumn(
        String name,
        Kind kind,
        int precedence,
        boolean padSpace,
        @Nullable String collation) {

    /** The types that Varve's first release spelled differently. */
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
