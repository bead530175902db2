package dev.varve.e2e.simulation.oracle;

import dev.varve.e2e.simulation.script.ScriptEntity;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row that the oracle expects.
 *
 * @param since the time of the observation, correction or parent version that started it
 * @param until the next version's {@code since}
 * @param content its SCD2 values and whether it is deleted: what makes it this version
 * @param values by the column of each property, and by {@link ScriptEntity#KEY}
 * @param columns every column except the surrogate keys and the times of loads
 * @param references by column; empty stands for the unknown member
 */
public record ExpectedVersion(
        LocalDateTime since,
        LocalDateTime until,
        LocalDateTime effective,
        boolean deleted,
        List<@Nullable String> content,
        Map<String, @Nullable Object> values,
        Map<String, @Nullable String> columns,
        Map<String, Optional<Reference>> references) {
    /** The nth version of a key, counted from 0. */
    record Reference(String entity, long key, int index) {}

    /** Of a key's versions, the one that is valid at that time, unless it is deleted. The first is valid from 1900. */
    static Optional<ExpectedVersion> aliveAt(List<ExpectedVersion> versions, LocalDateTime time) {
        return versions.stream()
                .filter(version -> time.isBefore(version.until()))
                .findFirst()
                .filter(version -> !version.deleted());
    }
}
