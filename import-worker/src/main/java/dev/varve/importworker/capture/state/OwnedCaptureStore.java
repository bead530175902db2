package dev.varve.importworker.capture.state;

import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.model.Source;
import dev.varve.model.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.result.ResultIterable;
import org.jspecify.annotations.Nullable;

/**
 * The stored state of one captured source, for the worker that owns it by holding its advisory lock. Every statement
 * runs on the lock's connection, so a worker that has lost the lock can change nothing.
 */
public final class OwnedCaptureStore implements AutoCloseable {
    private static final String LOCK = "hashtextextended('varve capture ' || ?, 0)";

    private final Handle handle;
    private final String source;

    private OwnedCaptureStore(Handle handle, String source) {
        this.handle = handle;
        this.source = source;
    }

    /** As users see it in {@code stg.capture_states}. */
    public enum State {
        STARTING,
        SNAPSHOT,
        STREAMING,
        FAILED
    }

    /** Takes the source's lock on a connection of its own. Empty while another worker holds it. */
    public static Optional<OwnedCaptureStore> tryLock(Jdbi jdbi, String source) {
        Handle handle = jdbi.open();
        boolean locked = false;
        try {
            locked = handle.select("SELECT pg_try_advisory_lock(" + LOCK + ")", source)
                    .mapTo(boolean.class)
                    .one();
            return locked ? Optional.of(new OwnedCaptureStore(handle, source)) : Optional.empty();
        } finally {
            if (!locked) {
                handle.close();
            }
        }
    }

    public String source() {
        return source;
    }

    /** The lock's connection, which the capture's other stores must use too. */
    public Handle handle() {
        return handle;
    }

    public void inTransaction(Runnable work) {
        handle.useTransaction(transaction -> work.run());
    }

    public CapturedTableStore tables() {
        return new CapturedTableStore(handle, source);
    }

    public SnapshotRequestStore snapshotRequests() {
        return new SnapshotRequestStore(handle);
    }

    public void report(State state, @Nullable String detail) {
        handle.execute("""
                INSERT INTO stg.capture (source, state, detail) VALUES (?, ?, ?)
                ON CONFLICT (source) DO UPDATE SET state = excluded.state, detail = excluded.detail""", source, state.name().toLowerCase(Locale.ROOT), detail);
    }

    public void noteSlotLag(OptionalLong bytes) {
        handle.createUpdate(
                        "UPDATE stg.capture SET slot_lag = :bytes WHERE source = :source AND slot_lag IS DISTINCT FROM :bytes")
                .bind("bytes", bytes.isPresent() ? Long.valueOf(bytes.getAsLong()) : null)
                .bind("source", source)
                .execute();
    }

    /** The number of the latest request to catch up. */
    long latestRequest() {
        return select("coalesce(max(asked), 0)", long.class).one();
    }

    /** Answers all requests to catch up as far as that number, with the problem that kept them from being met. */
    public void answer(long request, @Nullable String problem) {
        handle.execute(
                "UPDATE stg.capture SET served = ?, unmet = ? WHERE source = ? AND served < ?",
                request,
                problem,
                source,
                request);
    }

    public boolean hasAnswered(long request) {
        return select("served", long.class).one() >= request;
    }

    /** The version of PostgreSQL's publication when it was last checked. */
    public Optional<String> publicationVersion() {
        return select("publication_version", String.class).findOne();
    }

    public void notePublicationVersion(String version) {
        set("publication_version", version);
    }

    /** Takes the source's clock from the start of a round, once that round has read the log to its end. */
    public void noteCaughtUp(long micros) {
        set("caught_up", micros);
    }

    /** The source's time up to which the log is known to have been read. */
    public long readUntil() {
        return select("greatest(caught_up, latest_time)", long.class).one();
    }

    /**
     * The source's time up to which the publication is known to have left nothing out. That later commits were read
     * proves nothing about those left out, so the latest commit counts only if no round has ever ended.
     */
    public long publicationCheckedAt() {
        return select("coalesce(nullif(caught_up, 0), latest_time)", long.class).one();
    }

    /** Where reading the log resumes. */
    public Optional<LogPosition> position() {
        return select("position", String.class).findOne().map(json -> Json.read(json, LogPosition.class));
    }

    /** The latest time that was given to a commit or a snapshot before the position. */
    public long latestTime() {
        return select("latest_time", long.class).one();
    }

    /** Call it only when Kafka has every event before that position: the log is not read again from earlier. */
    public void advance(LogPosition position, long latestTime, List<String> moreSchemaHistory) {
        inTransaction(() -> {
            appendSchemaHistory(moreSchemaHistory);
            handle.execute(
                    "UPDATE stg.capture SET position = ?, latest_time = greatest(latest_time, ?) WHERE source = ?",
                    Json.write(position),
                    latestTime,
                    source);
        });
    }

    /** Debezium's records of the tables' DDL, without which it can't name the columns in a binary log. */
    public List<String> schemaHistory() {
        return handle.select("SELECT record FROM stg.capture_ddl WHERE source = ? ORDER BY id", source)
                .mapTo(String.class)
                .list();
    }

    public void appendSchemaHistory(List<String> records) {
        if (!records.isEmpty()) {
            handle.createUpdate("INSERT INTO stg.capture_ddl (source, record) SELECT :source, unnest(:records)")
                    .bind("source", source)
                    .bindArray("records", String.class, records)
                    .execute();
        }
    }

    public void clearSchemaHistory() {
        handle.execute("DELETE FROM stg.capture_ddl WHERE source = ?", source);
    }

    /** The source's replication slot, if its database has slots. */
    public Optional<String> slot() {
        return select("slot", String.class).findOne();
    }

    /** The source as it was last reached. It says where the slot is, also when the model no longer does. */
    public Source.Database definition() {
        return Json.read(select("definition", String.class).one(), Source.Database.class);
    }

    public void noteDefinition(Source.Database definition) {
        set("definition", Json.write(definition));
    }

    /** Gives up the position. Call it before creating the new slot, so that no crash leaves an unknown slot behind. */
    public void startOver(Source.Database definition, @Nullable String slot) {
        handle.execute(
                "UPDATE stg.capture SET definition = ?, slot = ?, position = NULL WHERE source = ?",
                Json.write(definition),
                slot,
                source);
    }

    /** The source's tables must have been removed first. */
    public void delete() {
        handle.execute("DELETE FROM stg.capture WHERE source = ?", source);
    }

    private <T> ResultIterable<T> select(String expression, Class<T> type) {
        return handle.select("SELECT " + expression + " FROM stg.capture WHERE source = ?", source)
                .mapTo(type);
    }

    private void set(String column, Object value) {
        handle.execute("UPDATE stg.capture SET " + column + " = ? WHERE source = ?", value, source);
    }

    @Override
    public void close() {
        try (handle) {
            handle.execute("SELECT pg_advisory_unlock(" + LOCK + ")", source);
        }
    }
}
