package dev.varve.modelservice.queue;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.json.Json;
import dev.varve.model.value.ValueText;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.ImportOverlap;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.KeyChanges;
import dev.varve.protocol.message.LoadLog;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.Transient;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** A job of the queue. Reports and load logs may repeat and cross, so it takes only those that are news. */
@jakarta.persistence.Entity
@DynamicUpdate
@Table(schema = "model", name = "job")
public class StoredJob {
    /** A stream never ends, so it keeps only its latest warnings. */
    private static final int MOST_WARNINGS = 100;

    @Id
    private long id;

    @Enumerated(EnumType.STRING)
    private Job.Kind kind = Job.Kind.LOAD;

    @Enumerated(EnumType.STRING)
    private JobState state = JobState.QUEUED;

    private @Nullable Integer entityId;
    private @Nullable String entity;
    private @Nullable String importName;
    private @Nullable String file;

    @Nullable
    String fileDigest;

    private @Nullable Instant observedAt;
    private @Nullable Long target;
    private boolean dryRun;
    /** Only an earlier Varve set it. An import worker then cancels the job, unless it is staged. */
    boolean cancelRequested;

    @Transient
    JobLineStore.@Nullable Head behind;

    private @Nullable String detail;
    private @Nullable Double progress;
    private long lastBatch;
    private long read;
    private long rejected;
    private long inserted;
    private long updated;
    private long removed;
    private long repaired;
    private long unresolved;
    private List<Long> removedKeys = List.of();
    private List<String> differences = List.of();
    private List<String> warnings = List.of();
    private List<String> stateWarnings = List.of();

    /** As JSON, like the next. Null for a job from before keys were counted, and for a delete, which counts none. */
    private @Nullable String keyChanges;

    private String overlapsFound = "[]";
    private @Nullable String error;
    private String createdBy = "";
    private Instant createdAt = now();
    private @Nullable Instant endedAt;

    protected StoredJob() {}

    public StoredJob(long id, Job.Kind kind, @Nullable Entity entity, boolean dryRun, String createdBy) {
        this.id = id;
        this.kind = kind;
        this.entityId = entity == null ? null : entity.id();
        this.entity = entity == null ? null : entity.slug();
        this.dryRun = dryRun;
        this.createdBy = createdBy;
        this.keyChanges = kind == Job.Kind.DELETE ? null : Json.write(KeyChanges.NONE);
    }

    public long id() {
        return id;
    }

    public Job.Kind kind() {
        return kind;
    }

    public boolean ended() {
        return state.ended();
    }

    public @Nullable Integer entityId() {
        return entityId;
    }

    /** The job that an undo takes away. */
    public @Nullable Long target() {
        return target;
    }

    public long lastBatch() {
        return lastBatch;
    }

    /** What its loads warned of, and what it shows only while that lasts. */
    public List<String> stateWarnings() {
        return stateWarnings;
    }

    public List<ImportOverlap> overlaps() {
        return List.of(Json.read(overlapsFound, ImportOverlap[].class));
    }

    public void runs(Import anImport) {
        importName = anImport.name();
    }

    public void reads(UploadTable.Stored upload, @Nullable Instant at) {
        file = upload.file().name();
        fileDigest = upload.digest();
        observedAt = at;
    }

    public void undoes(StoredJob other) {
        target = other.id;
        importName = other.importName;
        file = other.file;
    }

    public void cancel() {
        end(JobState.CANCELLED, "cancelled before it changed anything");
    }

    public void warn(List<String> more) {
        List<String> all = Stream.concat(warnings.stream(), storable(more).stream())
                .distinct()
                .toList();
        warnings = List.copyOf(all.subList(Math.max(0, all.size() - MOST_WARNINGS), all.size()));
    }

    /** Whether the report ended the job. Nothing but the removal of its import ends a stream. */
    public boolean take(JobReport report) {
        if (ended()) {
            return false;
        }
        if (report.read() != null && kind != Job.Kind.STREAM) {
            read = report.read();
        }
        if (report.state().ended() && kind != Job.Kind.STREAM) {
            if (kind == Job.Kind.APPLY && report.state() == JobState.SUCCEEDED) {
                count(report.keys());
            }
            end(report.state(), report.detail());
            return true;
        }
        state = report.state().ended() ? JobState.WAITING : report.state();
        detail = ValueText.storable(report.detail());
        progress = report.progress();
        return false;
    }

    /** Whether the log ended the job. */
    public boolean take(LoadLog log) {
        if (kind == Job.Kind.STREAM) {
            if (log.batch() > lastBatch) {
                count(log);
                if (!ended()) {
                    state = JobState.RUNNING;
                    detail = null;
                }
            }
            return false;
        }
        if (ended() || kind.migrates()) {
            return false;
        }
        read = 0; // so far it came from the reports
        count(log);
        stateWarnings = storable(log.stateWarnings());
        differences = storable(log.differences());
        end(JobState.SUCCEEDED, "");
        return true;
    }

    public void end(JobState outcome, String why) {
        String text = why.isEmpty() ? null : ValueText.storable(why);
        state = outcome;
        // An open job has an error only if a `forget` has replaced the one that was on its way.
        error = outcome != JobState.FAILED ? null : error != null ? error : text;
        detail = outcome == JobState.FAILED ? null : text;
        progress = null;
        endedAt = now();
    }

    public void undoneBy(long undo) {
        state = JobState.UNDONE;
        detail = "undone by job " + undo;
        warnings = List.of(); // they were about rows that no longer count
        overlapsFound = "[]";
    }

    public Job view() {
        return view(shownState(), shownDetail(), null, List.of());
    }

    /** An open stream, as its import worker sees it. A load that is stuck counts for more than the reading.
     *
     * @param currentWarnings those that last only as long as their cause, and so are not stored
     */
    public Job view(StreamStatusStore.Stream stream, List<String> currentWarnings) {
        if (shownState() == JobState.WAITING && lastBatch < stream.lastBatch()) {
            return view(JobState.WAITING, shownDetail(), stream, currentWarnings);
        }
        return view(stream.running() ? JobState.RUNNING : JobState.WAITING, stream.reason(), stream, currentWarnings);
    }

    private JobState shownState() {
        boolean stuck = behind != null && behind.waits() && (state != JobState.QUEUED || kind == Job.Kind.STREAM);
        return stuck ? JobState.WAITING : state;
    }

    private @Nullable String shownDetail() {
        return behind == null ? detail : "waiting behind job " + behind.job();
    }

    private Job view(
            JobState shown,
            @Nullable String why,
            StreamStatusStore.@Nullable Stream stream,
            List<String> currentWarnings) {
        KeyChanges keys = keyChanges();
        return new Job(
                id,
                kind,
                entity,
                shown,
                importName,
                file,
                observedAt,
                dryRun,
                why,
                progress,
                read,
                rejected,
                stream == null ? 0 : stream.skipped(),
                keys == null ? null : keys.added(),
                keys == null ? null : keys.changed(),
                keys == null ? null : keys.deleted(),
                inserted,
                updated,
                removed,
                repaired,
                unresolved,
                stream == null ? null : stream.lag(),
                List.copyOf(removedKeys),
                keys == null ? null : keys.removedByEntity(),
                List.copyOf(differences),
                Stream.concat(warnings.stream(), currentWarnings.stream()).toList(),
                ended() ? error : null,
                createdBy,
                createdAt,
                endedAt);
    }

    private void count(LoadLog log) {
        lastBatch = log.batch();
        read += log.read();
        rejected += log.rejected();
        inserted += log.inserted();
        updated += log.updated();
        removed += log.removed();
        repaired += log.repaired();
        unresolved += log.unresolved();
        count(log.keyChanges());
        removedKeys = Stream.concat(removedKeys.stream(), log.removedKeys().stream())
                .limit(KeyChanges.MOST_LISTED)
                .toList();
        if (dryRun) {
            warn(log.warnings()); // it leaves no state to follow
        } else {
            warn(log.warnings().stream()
                    .filter(warning -> !log.stateWarnings().contains(warning))
                    .toList());
            overlapsFound = Json.write(Stream.concat(overlaps().stream(), log.overlaps().stream())
                    .distinct()
                    .toList());
        }
    }

    /** Work that was done without counting keys makes the counts unknown. A stream then counts from its next load. */
    private void count(@Nullable KeyChanges more) {
        KeyChanges earlier = keyChanges();
        keyChanges = more == null ? null : Json.write(earlier == null ? more : earlier.plus(more));
    }

    private @Nullable KeyChanges keyChanges() {
        return keyChanges == null ? null : Json.read(keyChanges, KeyChanges.class);
    }

    private static List<String> storable(List<String> texts) {
        return texts.stream().map(ValueText::storable).toList();
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }
}
