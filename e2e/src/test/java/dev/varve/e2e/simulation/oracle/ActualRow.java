package dev.varve.e2e.simulation.oracle;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that Varve holds.
 *
 * @param columns what the result view shows, except the surrogate key, the source system and the times of loads
 * @param stored the whole stored row as one text, except the time of its last change
 * @param writer the transaction that last wrote it
 */
public record ActualRow(long sk, Map<String, @Nullable String> columns, String stored, String writer) {
    public boolean deleted() {
        return !"0".equals(columns.get("bg_isdeleted"));
    }
}
