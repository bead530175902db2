package dev.varve.core.message;

import java.time.Instant;
import java.util.List;

/**
 * What one load did. A stream's job has many; every other job has one, which ends it.
 *
 * @param id the same if the log is sent twice
 * @param batch the last of the entity's batches that the load covers; it rises from each of a job's logs to the next
 * @param read source rows, as is {@code rejected}
 * @param inserted rows of the entity's table, as are {@code updated} and {@code removed}
 * @param repaired rows of other entities that were written because they refer to this one
 * @param unresolved references in the written rows that fell to -1
 * @param removedKeys the first thousand surrogate keys that were removed
 * @param differences for a check, the first thousand rows that differ from staging
 */
public record LoadLog(
        String id,
        long job,
        String entity,
        long batch,
        int modelVersion,
        boolean dryRun,
        Instant startedAt,
        Instant endedAt,
        long read,
        long rejected,
        long inserted,
        long updated,
        long removed,
        long repaired,
        long unresolved,
        List<Long> removedKeys,
        List<String> differences,
        List<String> warnings)
        implements Message {

    @Override
    public Topic topic() {
        return Topic.LOAD_LOGS;
    }

    @Override
    public String key() {
        return entity;
    }
}
