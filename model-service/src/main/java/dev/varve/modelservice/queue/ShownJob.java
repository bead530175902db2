package dev.varve.modelservice.queue;

import dev.varve.model.findings.KeyChanges;
import dev.varve.modelservice.mirror.MirrorProgress;
import dev.varve.modelservice.workers.StreamStatus;
import dev.varve.protocol.api.CorrectedPeriod;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job with the state that users see. That differs from the stored state where the job waits behind another one, and
 * where it is a stream or a mirror, whose state its worker knows.
 */
public record ShownJob(
        StoredJob stored,
        JobState state,
        @Nullable String detail,
        @Nullable StreamStatus stream,
        @Nullable Long lag) {
    public static ShownJob of(StoredJob stored) {
        return new ShownJob(stored, stored.status().state(), stored.status().detail(), null, null);
    }

    /** If the job ahead is stuck, this one shows as waiting too, unless it is still queued and no stream. */
    ShownJob behind(JobLineStore.JobAhead ahead) {
        boolean stuck = ahead.headWaits() && (state != JobState.QUEUED || stored.isStream());
        return new ShownJob(
                stored, stuck ? JobState.WAITING : state, "waiting behind job " + ahead.head(), stream, lag);
    }

    /** An open stream shows how its reading is getting on, unless batches that it has staged are stuck in their load. */
    public ShownJob withStream(StreamStatus reading) {
        if (state == JobState.WAITING && stored.counts().lastBatch() < reading.lastBatch()) {
            return new ShownJob(stored, state, detail, reading, reading.lag());
        }
        return new ShownJob(
                stored,
                reading.running() ? JobState.RUNNING : JobState.WAITING,
                reading.reason(),
                reading,
                reading.lag());
    }

    ShownJob withMirror(MirrorProgress mirror) {
        JobState shown = mirror.isHeldUp() ? JobState.WAITING : JobState.RUNNING;
        return new ShownJob(stored, shown, mirror.detail(), null, mirror.lagChanges());
    }

    /** The API's form, with the rejects, unresolved references and warnings that the job had when it did its work. */
    public Job toApi() {
        return toApi(
                stored.counts().rejected(),
                stored.counts().unresolved(),
                stored.findings().warnings(),
                null);
    }

    Job toApi(long rejected, long unresolved, List<String> warnings, @Nullable CorrectedPeriod correction) {
        JobDefinition definition = stored.definition();
        JobCounts counts = stored.counts();
        KeyChanges keys = counts.keyChanges();
        if (definition.kind() == Job.Kind.RESYNC && state != JobState.SUCCEEDED && KeyChanges.NONE.equals(keys)) {
            keys = null; // its 0 would claim that Varve agrees with the source
        }
        return new Job(
                definition.id(),
                definition.kind(),
                definition.entity(),
                state,
                stream == null ? null : stream.halt(),
                definition.importName(),
                definition.mirror(),
                definition.file(),
                definition.observedAt(),
                definition.settings(),
                correction,
                definition.dryRun(),
                detail,
                stored.status().progress(),
                counts.read(),
                rejected,
                stream == null ? 0 : stream.skipped(),
                keys == null ? null : keys.added(),
                keys == null ? null : keys.changed(),
                keys == null ? null : keys.deleted(),
                counts.inserted(),
                counts.updated(),
                counts.removed(),
                counts.repaired(),
                unresolved,
                lag,
                counts.removedKeys(),
                keys == null ? null : keys.removedByEntity(),
                stored.findings().differences(),
                warnings,
                stored.ended() ? stored.status().error() : null,
                definition.createdBy(),
                definition.createdAt(),
                stored.status().endedAt());
    }
}
