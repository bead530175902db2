package dev.varve.importworker.file.shape;

import dev.varve.model.Import;
import java.util.Locale;

/**
 * How many rows a join may make, where rows find several partners and so are copied. That depends on what would
 * become of the copies.
 */
enum JoinLimit {
    /** Each copy would repeat a key and fail the job. */
    NO_COPIES(0, 0),

    /** Each copy would repeat a key and be rejected. */
    REJECTED_COPIES(10, 10_000),

    /** The copies may get keys or times of their own, or a later step may make one row of them. */
    USEFUL_COPIES(10, 1_000_000);

    /** A join may make this many times the rows of its files. A one-to-many join never exceeds a factor of 1. */
    private final int factor;

    /** This many rows are allowed however small the files are, since they are made quickly. */
    private final long leastRows;

    JoinLimit(int factor, long leastRows) {
        this.factor = factor;
        this.leastRows = leastRows;
    }

    /**
     * The limit for one of an import's joins.
     *
     * @param copiesShareKey whether neither the key nor the time is read from this join or a later one
     */
    static JoinLimit of(Import anImport, boolean distinct, int join, boolean copiesShareKey) {
        boolean resolved = distinct
                || anImport.where() != null
                || anImport.deduplicate() != null
                || Aggregation.appliesTo(anImport)
                || anImport.joins().stream().skip(join + 1L).anyMatch(Import.Join::inner);
        if (resolved || !copiesShareKey) {
            return USEFUL_COPIES;
        }
        return anImport.badRows() == Import.BadRows.REJECT ? REJECTED_COPIES : NO_COPIES;
    }

    /** Whether a join may make {@code joinedRows} rows from files that have {@code fileRows} rows together. */
    boolean allows(long joinedRows, long fileRows) {
        return joinedRows <= mostRows(fileRows);
    }

    /** Why the join is refused, and the remedy. */
    String explain(String alias, long joinedRows, long fileRows) {
        String remedy =
                "Join on columns that are unique in " + alias + ", or leave one row for each value in that file";
        if (this == NO_COPIES) {
            return "That would repeat the row's key. " + remedy
                    + ". The import's `where` or `deduplicate` picks one partner, and `aggregate` combines them.";
        }
        return String.format(
                Locale.ROOT,
                "In all it would make %,d rows, and the limit for these files is %,d. %s.",
                joinedRows,
                mostRows(fileRows),
                remedy);
    }

    private long mostRows(long fileRows) {
        return Math.max(leastRows, factor * fileRows);
    }
}
