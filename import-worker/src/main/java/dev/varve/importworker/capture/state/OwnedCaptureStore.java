package dev.varve.importworker.capture.state;

import dev.varve.importworker.capture.columns.ColumnChoiceTable;
import dev.varve.importworker.capture.log.UnstatedValueTable;
import dev.varve.importworker.capture.mysql.binlog.PreparedTransactionStore;
import dev.varve.importworker.capture.postgres.AbandonedSlotTable;
import dev.varve.importworker.capture.snapshot.ChangedKeyTable;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.topic.LivingKeyStore;
import dev.varve.model.Source;
import dev.varve.model.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The stored state of one captured database, in the hands of the worker that holds its advisory lock. Everything goes
 * through the lock's connection, so a worker that has lost the lock can change nothing.
 */
public final class OwnedCaptureStore implements AutoCloseable {
    static final String LOCK = "hashtextextended('varve capture ' || ?, 0)";

    private final Handle handle;
    private final String source;

    OwnedCaptureStore(Handle handle, String source) {
        this.handle = handle;
        this.source = source;
    }

    public enum State {
        STARTING,
        SNAPSHOT,
        STREAMING,
        FAILED
    }

    public CapturedTableStore tables() {
        return new CapturedTableStore(handle, source);
    }

    public ColumnChoiceTable columnChoices() {
        return new ColumnChoiceTable(handle);
    }

    public LivingKeyStore keys() {
        return new LivingKeyStore(handle);
    }

    public StaleTables staleTables() {
        return new StaleTables(handle);
    }

    public PreparedTransactionStore preparedTransactions() {
        return new PreparedTransactionStore(handle, source);
    }

    public UnstatedValueTable unstatedValues() {
        return new UnstatedValueTable(handle);
    }

    public ChangedKeyTable changedKeys() {
        return new ChangedKeyTable(handle);
    }

    /** The number of the latest request to catch up. Fails once the lock is lost. */
    public long asked() {
        return handle.select("SELECT coalesce(max(asked), 0) FROM stg.capture WHERE source = ?", source)
                .mapTo(long.class)
                .one();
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

    /** Ends the requests to catch up as far as that one. */
    public void serve(long request, @Nullable String problem) {
        handle.execute(
                "UPDATE stg.capture SET served = ?, unmet = ? WHERE source = ? AND served < ?",
                request,
                problem,
                source,
                request);
    }

    public boolean hasServed(long request) {
        return handle.select("SELECT served >= ? FROM stg.capture WHERE source = ?", request, source)
                .mapTo(boolean.class)
                .one();
    }

    public Optional<String> publicationVersion() {
        return handle.select("SELECT publication_version FROM stg.capture WHERE source = ?", source)
                .mapTo(String.class)
                .findOne();
    }

    public void notePublicationVersion(String version) {
        handle.execute("UPDATE stg.capture SET publication_version = ? WHERE source = ?", version, source);
    }

    public Optional<LogPosition> position() {
        return handle.select("SELECT position FROM stg.capture WHERE source = ? AND position IS NOT NULL", source)
                .map((row, context) -> Json.read(row.getString(1), LogPosition.class))
                .findOne();
    }

    /** Takes the server's clock from before the publication was checked, once the log has been read past it. */
    public void noteCaughtUp(long micros) {
        handle.execute("UPDATE stg.capture SET caught_up = ? WHERE source = ?", micros, source);
    }

    /** The time up to which the log is known to be read. */
    public long readUntil() {
        return handle.select("SELECT greatest(caught_up, latest_time) FROM stg.capture WHERE source = ?", source)
                .mapTo(long.class)
                .one();
    }

    /**
     * The time up to which the publication is known to have left nothing out. Commits that were read later prove
     * nothing, so they count only if it has never been checked.
     */
    public long publicationCheckedAt() {
        return handle.select(
                        "SELECT coalesce(nullif(caught_up, 0), latest_time) FROM stg.capture WHERE source = ?", source)
                .mapTo(long.class)
                .one();
    }

    /** The latest time that a commit or a snapshot before the position was given. */
    public long latestTime() {
        return handle.select("SELECT latest_time FROM stg.capture WHERE source = ?", source)
                .mapTo(long.class)
                .one();
    }

    public List<String> schemaHistory() {
        return handle.select("SELECT record FROM stg.capture_ddl WHERE source = ? ORDER BY id", source)
                .mapTo(String.class)
                .list();
    }

    /** To be called only when Kafka has every event before that position. */
    public void advance(LogPosition position, long latestTime, List<String> moreSchemaHistory) {
        handle.useTransaction(transaction -> {
            appendSchemaHistory(moreSchemaHistory);
            transaction.execute(
                    "UPDATE stg.capture SET position = ?, latest_time = greatest(latest_time, ?) WHERE source = ?",
                    write(position),
                    latestTime,
                    source);
        });
    }

    /**
     * Passes over part of the log, so that every table is due for a snapshot.
     *
     * @param leaving the tables that have to join the stream anew, since that part may have redefined them
     */
    public void skipTo(LogPosition position, List<CapturedTableStore.Table> leaving) {
        handle.useTransaction(transaction -> {
            advance(position, 0, List.of());
            forgetOpenChanges();
            transaction.execute(
                    "UPDATE stg.captured_table SET fingerprint = '' WHERE source = ? AND fingerprint IS NOT NULL",
                    source);
            leaving.forEach(table ->
                    transaction.execute("UPDATE stg.captured_table SET fingerprint = NULL WHERE id = ?", table.id()));
        });
    }

    /** Stores a table with the fingerprint of its snapshot. */
    public void completeSnapshot(CapturedTableStore.Table table) {
        handle.useTransaction(transaction -> {
            tables().save(table);
            unstatedValues().clear(table);
        });
    }

    /** Has a stream without tables start at that position. */
    public void restartAt(LogPosition position) {
        handle.useTransaction(transaction -> {
            transaction.execute("DELETE FROM stg.capture_ddl WHERE source = ?", source);
            forgetOpenChanges();
            advance(position, 0, List.of());
        });
    }

    /** Adds tables to the stream, with their definitions for the schema history. Each is due for a snapshot. */
    public void join(List<CapturedTableStore.Table> joining, List<String> definitions) {
        handle.useTransaction(transaction -> {
            appendSchemaHistory(definitions);
            joining.forEach(table ->
                    transaction.execute("UPDATE stg.captured_table SET fingerprint = '' WHERE id = ?", table.id()));
        });
    }

    /** Notes how the database is reached now, so that its slot can be dropped when the model no longer says. */
    public void reachedAs(Source.Database definition) {
        handle.execute("UPDATE stg.capture SET definition = ? WHERE source = ?", write(definition), source);
    }

    /**
     * Gives up the position and the old slot, so every table needs a snapshot. The new slot is stored before it is
     * created, so that no crash can leave one behind that nobody knows of.
     */
    public void startOver(Source.Database definition, @Nullable String slot, String publication) {
        handle.useTransaction(transaction -> {
            abandonSlot(publication);
            AbandonedSlotTable.keepPublication(transaction, definition);
            transaction.execute(
                    "UPDATE stg.capture SET definition = ?, slot = ?, position = NULL WHERE source = ?",
                    write(definition),
                    slot,
                    source);
            transaction.execute("UPDATE stg.captured_table SET fingerprint = NULL WHERE source = ?", source);
        });
    }

    /** Deletes what is left once the tables are gone, and has the slot and the publication dropped. */
    public void delete(String publication) {
        handle.useTransaction(transaction -> {
            abandonSlot(publication);
            transaction.execute("DELETE FROM stg.capture WHERE source = ?", source);
        });
    }

    /** What became of them is in the part of the log that is passed over. */
    private void forgetOpenChanges() {
        preparedTransactions().clear();
        tables().all().forEach(unstatedValues()::clear);
    }

    private void abandonSlot(String publication) {
        handle.select("SELECT definition, slot FROM stg.capture WHERE source = ? AND slot IS NOT NULL", source)
                .map((row, context) -> new AbandonedSlotTable.Slot(
                        Json.read(row.getString(1), Source.Database.class), row.getString(2), publication))
                .findOne()
                .ifPresent(slot -> AbandonedSlotTable.add(handle, slot));
    }

    private void appendSchemaHistory(List<String> records) {
        if (!records.isEmpty()) {
            handle.createUpdate("INSERT INTO stg.capture_ddl (source, record) SELECT :source, unnest(:records)")
                    .bind("source", source)
                    .bindArray("records", String.class, records)
                    .execute();
        }
    }

    public static String write(Object value) {
        return Json.MAPPER.valueToTree(value).toString();
    }

    @Override
    public void close() {
        try (handle) {
            handle.execute("SELECT pg_advisory_unlock(" + LOCK + ")", source);
        }
    }

    public Handle handle() {
        return handle;
    }
}
