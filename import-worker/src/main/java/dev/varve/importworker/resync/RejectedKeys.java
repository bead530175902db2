package dev.varve.importworker.resync;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows that were rejected since a resync's snapshots began. Their keys may be in the source, so none is deleted.
 *
 * @param keys null if the rows may be of any key
 */
record RejectedKeys(long rows, @Nullable Set<String> keys) {
    boolean mayHave(String key) {
        return keys == null || keys.contains(key);
    }
}
