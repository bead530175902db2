package dev.varve.mapping.reading;

import dev.varve.fold.memory.MemoryBudget;
import java.util.Collection;
import java.util.List;

/** The tables that a {@link ReadingImport} reads, all as of one moment. */
public interface Inputs {
    /** The versions of those keys that are not deleted. A text that is no key of that side has none. */
    List<InputVersion> versions(int side, Collection<String> keys, MemoryBudget budget);

    /**
     * The keys that have one of those values in some version, and perhaps others. It is not asked for an end that
     * {@linkplain ReadingImport.JoinEnd#isKey is a key}.
     */
    Collection<String> keysWith(ReadingImport.JoinEnd end, Collection<String> values, MemoryBudget budget);
}
