package dev.varve.e2e.simulation.oracle;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row that the oracle expects.
 *
 * @param since the day of the observation or parent version that started it
 * @param until the next version's {@code since}
 * @param content its SCD2 values and whether it is deleted: what makes it this version
 * @param columns every column except the surrogate keys and the times of loads
 * @param references by column; empty stands for the unknown member
 */
public record ExpectedVersion(
        long key,
        int since,
        int until,
        List<@Nullable String> content,
        Map<String, @Nullable String> columns,
        Map<String, Optional<Reference>> references) {
    /** The nth version of a key, counted from 0. */
    record Reference(String entity, long key, int index) {}
}
