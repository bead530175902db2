package dev.varve.modelservice.queue;

import dev.varve.model.findings.KeyChanges;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.LoadLog;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job has done so far. {@link Job} says what each count means.
 *
 * @param lastBatch the batch of the last load log that these counts include
 * @param keyChanges null for a delete, which counts no keys, and for a job from before keys were counted
 */
public record JobCounts(
        long lastBatch,
        long read,
        long rejected,
        long inserted,
        long updated,
        long removed,
        long repaired,
        long unresolved,
        List<Long> removedKeys,
        @Nullable KeyChanges keyChanges) {

    static JobCounts zero(Job.Kind kind) {
        return new JobCounts(0, 0, 0, 0, 0, 0, 0, 0, List.of(), kind == Job.Kind.DELETE ? null : KeyChanges.NONE);
    }

    JobCounts plus(LoadLog log) {
        return new JobCounts(
                log.batch(),
                read + log.read(),
                rejected + log.rejected(),
                inserted + log.inserted(),
                updated + log.updated(),
                removed + log.removed(),
                repaired + log.repaired(),
                unresolved + log.unresolved(),
                Stream.concat(removedKeys.stream(), log.removedKeys().stream())
                        .limit(KeyChanges.MOST_LISTED)
                        .toList(),
                keysPlus(log.keyChanges()));
    }

    JobCounts plus(@Nullable KeyChanges more) {
        return with(read, keysPlus(more));
    }

    /** For a resync, whose one number says how far Varve was from the source. */
    JobCounts withAllKeysAsChanged() {
        KeyChanges keys = keyChanges;
        return keys == null
                ? this
                : with(
                        read,
                        new KeyChanges(0, keys.added() + keys.changed() + keys.deleted(), 0, keys.removedByEntity()));
    }

    JobCounts withRead(long rows) {
        return with(rows, keyChanges);
    }

    private JobCounts with(long rows, @Nullable KeyChanges keys) {
        return new JobCounts(
                lastBatch, rows, rejected, inserted, updated, removed, repaired, unresolved, removedKeys, keys);
    }

    /** Work that counted no keys makes the sum unknown. A stream starts counting again with its next load. */
    private @Nullable KeyChanges keysPlus(@Nullable KeyChanges more) {
        return more == null || keyChanges == null ? more : keyChanges.plus(more);
    }
}
