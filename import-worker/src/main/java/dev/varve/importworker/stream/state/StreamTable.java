package dev.varve.importworker.stream.state;

import dev.varve.model.Import;
import dev.varve.model.error.Remedy;
import dev.varve.model.json.Json;
import dev.varve.model.value.ValueText;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * Changes one row of {@code stg.stream}, which holds a stream's definition, its revision and whether it runs. The
 * <em>revision</em> rises whenever the definition or the state changes, and a batch commits only at the revision that
 * it was computed from.
 *
 * <p>A stream can be held in three ways. {@code halt} is set by a pause, a failed rule or lost events, and lasts until
 * {@code varve resume}. {@code stopped_version} is set by an event that doesn't fit the model or by a failure, and
 * lasts until there is a later model. A correction holds an advisory lock while it runs.
 */
public final class StreamTable {
    /** A condition that is true unless a correction holds the stream. None can then begin until the transaction ends. */
    public static final String NO_CORRECTION =
            "pg_try_advisory_xact_lock_shared(hashtext('varve stream'), stream.import_id)";

    private final Handle handle;
    private final String thisRow;
    private final long id;

    private StreamTable(Handle handle, String column, long id) {
        this.handle = handle;
        this.thisRow = column + " = :id";
        this.id = id;
    }

    public static StreamTable of(Handle handle, int importId) {
        return new StreamTable(handle, "import_id", importId);
    }

    public static StreamTable ofJob(Handle handle, long job) {
        return new StreamTable(handle, "job", job);
    }

    /** Adds or changes a stream. The new revision keeps whatever was computed with the earlier model from committing. */
    public static void save(Handle handle, Import anImport, List<String> topics, String digest) {
        handle.execute(
                """
                INSERT INTO stg.stream (import_id, job, topics, joins, definition) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (import_id) DO UPDATE
                SET job = excluded.job, topics = excluded.topics, joins = excluded.joins,
                    definition = excluded.definition, revision = stream.revision + 1""",
                anImport.id(),
                anImport.streamJob(),
                topics.toArray(String[]::new),
                Json.write(anImport.joins()),
                digest);
    }

    /** Whether the stream is stored, and with other joins than the import has now. */
    public boolean hasOtherJoins(Import anImport) {
        return select("joins", String.class)
                .filter(joins -> !joins.equals(Json.write(anImport.joins())))
                .isPresent();
    }

    public boolean hasDefinition(String digest) {
        return select("definition", String.class).filter(digest::equals).isPresent();
    }

    public void delete() {
        handle.createUpdate("DELETE FROM stg.stream WHERE " + thisRow)
                .bind("id", id)
                .execute();
    }

    /** Empty if the import was removed. */
    public Optional<Long> revision() {
        return select("revision", long.class);
    }

    /** Keeps whatever was computed from the stream's earlier state from committing. False if there is no such stream. */
    public boolean raiseRevision() {
        return set("revision = revision + 1").execute() > 0;
    }

    /** Holds the stream still until the connection releases its advisory locks. */
    public void holdForCorrection() {
        select("pg_advisory_lock(hashtext('varve stream'), import_id)", String.class);
    }

    /**
     * Moves the stream past a batch. False if it is held or has another revision, and the caller must then roll back.
     *
     * @param raises whether the batch changes state that another worker may be computing its own batch from
     * @param batch the number of the staged batch, or 0 if the records have staged nothing
     * @param pause why the stream pauses after this batch
     */
    public boolean advance(long revision, boolean raises, long batch, @Nullable String pause) {
        String assignments = """
                revision = revision + :raises::int, last_batch = greatest(last_batch, :batch),
                halt = CASE WHEN :pause::text IS NOT NULL THEN 'paused' END, halt_detail = :pause""";
        Update update = set(assignments, "revision = :revision AND halt IS NULL AND " + NO_CORRECTION)
                .bind("revision", revision)
                .bind("raises", raises)
                .bind("batch", batch)
                .bind("pause", pause);
        return update.execute() > 0;
    }

    /** No batch of the stream commits after this. A stream that is halted already keeps its reason. */
    public void pause(String reason) {
        set("halt = 'paused', halt_detail = :reason", "halt IS NULL")
                .bind("reason", reason)
                .execute();
    }

    /**
     * Takes the place of a pause. Does nothing if the partition has moved since the loss was seen, as after {@code resume
     * --skip-lost}.
     */
    public void stopForLoss(SourcePartition partition, String reason) {
        String unmoved =
                "EXISTS (SELECT FROM stg.lane WHERE id = :lost.id AND next_offset = :lost.next AND NOT retired)";
        set("halt = 'stopped', halt_detail = :reason, lost_events = true", "NOT lost_events AND " + unmoved)
                .bind("reason", reason)
                .bindMethods("lost", partition)
                .execute();
    }

    /** Ends a pause, or a stop for lost events. */
    public void resume() {
        set("halt = NULL, halt_detail = NULL, lost_events = false").execute();
    }

    /** The next event doesn't fit that version of the model. The stream goes on once there is a later one. */
    public void stopForMismatch(int modelVersion, String reason, Collection<String> lostColumns) {
        String assignments =
                "stop_reason = :reason, lost_columns = :columns, stopped_version = :version, stopped_by_failure = false";
        set(assignments, "stopped_version <= :version")
                .bind("reason", ValueText.storable(reason))
                .bindArray("columns", String.class, lostColumns)
                .bind("version", modelVersion)
                .execute();
    }

    /** The new revision keeps a batch that is under way from committing. A paused stream shows the stop, and stays halted. */
    public void stopForFailure(String cause) {
        String reason = ValueText.storable(cause) + " Nothing is lost. Mend the cause, then "
                + Remedy.RESUME_AFTER_FAILURE + ", or apply a changed model.";
        set("""
                stop_reason = :reason, stopped_version = (SELECT version FROM stg.model),
                stopped_by_failure = true, revision = revision + 1,
                halt = CASE WHEN halt IS NOT NULL THEN 'stopped' END,
                halt_detail = CASE WHEN halt = 'paused' THEN :reason ELSE halt_detail END""").bind("reason", reason).execute();
    }

    public void resumeAfterFailure() {
        set("stopped_version = 0, stop_reason = NULL, stopped_by_failure = false", "stopped_by_failure")
                .execute();
    }

    /** Why the stream is stopped until the model changes, if it is. */
    public Optional<String> stopUntilNextModel() {
        return select("(SELECT stop_reason FROM stg.model WHERE stopped_version >= version)", String.class);
    }

    /** {@code varve wait} waits until that batch is loaded. */
    public void setLastBatch(long batch) {
        set("last_batch = :batch").bind("batch", batch).execute();
    }

    /** Stores what the stream waits for; null if it runs. */
    public void setTrouble(@Nullable String trouble) {
        set("trouble = :trouble").bind("trouble", trouble).execute();
    }

    public void setMissingTopics(List<String> topics) {
        set("missing = :topics").bindArray("topics", String.class, topics).execute();
    }

    public void setColumnWarnings(List<String> warnings) {
        set("column_warnings = :warnings")
                .bindArray("warnings", String.class, warnings)
                .execute();
    }

    /** Ends the first release's rule that joins compare texts exactly. */
    public void joinByCollations() {
        set("joins_exactly = false").execute();
    }

    private Update set(String assignments) {
        return set(assignments, "true");
    }

    private Update set(String assignments, String condition) {
        return handle.createUpdate(
                        "UPDATE stg.stream SET %s WHERE %s AND %s".formatted(assignments, thisRow, condition))
                .bind("id", id);
    }

    private <T> Optional<T> select(String expression, Class<T> type) {
        return handle.createQuery("SELECT %s FROM stg.stream WHERE %s".formatted(expression, thisRow))
                .bind("id", id)
                .mapTo(type)
                .findOne();
    }
}
