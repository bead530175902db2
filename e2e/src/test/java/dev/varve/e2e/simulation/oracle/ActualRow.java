package dev.varve.e2e.simulation.oracle;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that Varve holds.
 *
 * @param columns what the result view shows, but for the surrogate key, the source system and the clock times
 * @param stored the table's row, but for the time of its last change
 * @param writer the transaction that last wrote it
 */
public record ActualRow(long sk, Map<String, @Nullable String> columns, String stored, String writer) {}
