package dev.varve.protocol.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.varve.model.Import;
import dev.varve.protocol.message.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the queue.
 *
 * @param entity its slug; null for an apply and for a mirror
 * @param halt why a stream that is waiting doesn't go on by itself; null for all other jobs
 * @param settings how a file was loaded; null for other kinds, and for the loads of earlier releases
 * @param correction what a correct has staged; null for other kinds, for a dry run, and once its key is erased
 * @param mirror the name of the mirror whose lasting job this is
 * @param at the time of a file's observations
 * @param detail the step that runs, what the job waits for, or what it did
 * @param progress how much of the step is done, from 0 to 1
 * @param read source rows
 * @param rejected those of them that are rejected now
 * @param skipped the events that a stream has left out since they are of other tables than its import's
 * @param keysAdded see {@link dev.varve.model.findings.KeyChanges}, as for the next two; null where keys were not counted
 * @param inserted rows of the entity's table, as are {@code updated} and {@code removed}
 * @param repaired rows of other entities that were written because they refer to this one
 * @param unresolved references that it set to -1, and that still are
 * @param lag the events that a stream has yet to read, or the changes that a mirror or a reader of entities has yet to get
 * @param removedKeys the first thousand surrogate keys that were removed
 * @param removedKeysByEntity the same by slug, for every entity that lost some; null where keys were not counted
 * @param differences for a check, the first thousand rows that differ from staging
 * @param createdBy a name from the OIDC issuer, or "token"; for a stream or a mirror, who applied it
 */
public record Job(
        long id,
        Kind kind,
        @Nullable String entity,
        JobState state,
        @Nullable Halt halt,
        @JsonProperty("import") @Nullable String importName,
        @Nullable String mirror,
        @Nullable String file,
        @Nullable Instant at,
        @Nullable Settings settings,
        @Nullable CorrectedPeriod correction,
        boolean dryRun,
        @Nullable String detail,
        @Nullable Double progress,
        long read,
        long rejected,
        long skipped,
        @Nullable Long keysAdded,
        @Nullable Long keysChanged,
        @Nullable Long keysDeleted,
        long inserted,
        long updated,
        long removed,
        long repaired,
        long unresolved,
        @Nullable Long lag,
        List<Long> removedKeys,
        @Nullable Map<String, List<Long>> removedKeysByEntity,
        List<String> differences,
        List<String> warnings,
        @Nullable String error,
        String createdBy,
        Instant createdAt,
        @Nullable Instant endedAt) {

    /** The removed surrogate keys by entity slug. A job from before keys were counted knows only its own entity's. */
    public Map<String, List<Long>> removedKeysOfEach() {
        if (removedKeysByEntity != null) {
            return removedKeysByEntity;
        }
        return entity == null || removedKeys.isEmpty() ? Map.of() : Map.of(entity, removedKeys);
    }

    /** The import's settings, as the request has overridden them. */
    public record Settings(Import.Mode mode, boolean clear, boolean distinct, boolean force) {}

    public enum Halt {
        /** By a user, or by a rule. */
        PAUSED,
        /** By the stream itself, as when it has lost its place in a topic. */
        STOPPED
    }

    public enum Kind {
        APPLY,
        DELETE,
        STREAM,
        MIRROR,
        LOAD,
        ADOPT,
        CORRECT,
        UNDO,
        FORGET,
        CHECK,
        RETRY,
        REPROCESS,
        RESYNC,
        PAUSE,
        RESUME;

        /** Whether the job makes a model version. */
        public boolean migrates() {
            return this == APPLY || this == DELETE;
        }

        /** Whether the job stays open for as long as the model has its import or mirror, so that nobody waits for it. */
        public boolean lasts() {
            return this == STREAM || this == MIRROR;
        }

        /** Whether {@code undo} can take the job back. */
        public boolean undoable() {
            return this == LOAD || this == ADOPT || this == CORRECT;
        }

        /** Whether only an admin may start or cancel the job. */
        public boolean needsAdmin() {
            return migrates() || this == FORGET;
        }
    }
}
