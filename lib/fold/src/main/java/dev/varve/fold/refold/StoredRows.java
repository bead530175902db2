package dev.varve.fold.refold;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.version.ParentReference;
import dev.varve.fold.version.TableRow;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Reads one entity's table. A key's rows come in order of time, and the unknown member is never among them. */
public interface StoredRows {
    /** The rows of each of those keys that has any, charged to the budget. */
    Map<String, List<TableRow>> rows(Collection<String> keys, MemoryBudget budget);

    /** A key's rows that start at that time or later, charged to the budget. */
    List<TableRow> rowsFrom(String key, long start, MemoryBudget budget);

    /** What a child needs to know of each of those keys that has any rows, charged to the budget. */
    Map<String, ParentReference.Parent> parents(Collection<String> keys, MemoryBudget budget);

    /** Roughly the memory that the largest of a key's rows from that start on takes. */
    long widestRow(String key, long start);

    /**
     * A key's rows from that start on, each passed through {@code outline} as it is read, so that few are in memory
     * whole. {@code widest} is the result of {@link #widestRow}.
     */
    List<TableRow> outlines(String key, long start, long widest, UnaryOperator<TableRow> outline);

    /** The rows with those surrogate keys. Their ends need only be right if the table stores them. */
    Map<Long, TableRow> rowsNumbered(long[] surrogateKeys);
}
