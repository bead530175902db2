package dev.varve.importworker.capture.state;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** The captured tables of one source: how far each has been snapshotted, and whether it is stale. */
public record CapturedTableStore(Handle handle, String source) {
    /**
     * Why a table must be read again: the log lacks some of its changes.
     *
     * @param since the time of the first such change, in microseconds
     */
    public record Staleness(long since, List<StaleCause> causes) {}

    /** A text from the source's catalog that is stored for each table. When it changes, the table is stale. */
    public enum Stamp {
        /** Changes with DDL that the log doesn't show. */
        REVISION("revision", StaleCause.DDL),
        /** Changes when the table is taken out of the publication, even if it is put back at once. */
        LISTING("listing", StaleCause.PUBLICATION);

        private final String column;
        private final StaleCause cause;

        Stamp(String column, StaleCause cause) {
            this.column = column;
            this.cause = cause;
        }
    }

    public List<CapturedTable> all() {
        return handle.select("SELECT * FROM stg.captured_table WHERE source = ? ORDER BY name", source)
                .map(ConstructorMapper.of(CapturedTable.class))
                .list();
    }

    public void add(String name, String topic) {
        handle.execute("INSERT INTO stg.captured_table (source, name, topic) VALUES (?, ?, ?)", source, name, topic);
    }

    public void save(CapturedTable table) {
        handle.createUpdate("""
                        UPDATE stg.captured_table
                        SET snapshot = :snapshot, fingerprint = :fingerprint, snapshot_offset = :snapshotOffset,
                            readers = :readers
                        WHERE id = :id""").bindMethods(table).execute();
    }

    public void remove(CapturedTable table) {
        handle.execute("DELETE FROM stg.captured_table WHERE id = ?", table.id());
    }

    /** From now on the table is streamed, and is due for a snapshot. */
    public void joinStream(CapturedTable table) {
        handle.execute("UPDATE stg.captured_table SET fingerprint = '' WHERE id = ?", table.id());
    }

    /** The next round adds the table to the stream again, with its present definition and a new snapshot. */
    public void leaveStream(CapturedTable table) {
        handle.execute("UPDATE stg.captured_table SET fingerprint = NULL WHERE id = ?", table.id());
    }

    /** Makes every streamed table due for a snapshot. */
    public void requireSnapshots() {
        all().stream().filter(CapturedTable::isStreamed).forEach(this::joinStream);
    }

    /** Notes that the log lacks changes from that time on. A table whose definition is unknown also leaves the stream. */
    public void markStale(CapturedTable table, StaleCause cause, long micros) {
        handle.createUpdate("""
                        UPDATE stg.captured_table
                        SET stale_since = least(stale_since, :time), stale_causes = stale_causes || :cause::text,
                            fingerprint = CASE WHEN NOT :leavesStream THEN fingerprint END
                        WHERE id = :id AND (:leavesStream OR :cause <> ALL (stale_causes))""")
                .bind("id", table.id())
                .bind("time", micros)
                .bind("cause", cause.name())
                .bind("leavesStream", cause == StaleCause.UNKNOWN_DEFINITION)
                .execute();
    }

    /** Stores the stamp. If another was stored before, the table first becomes stale as of that time. */
    public void updateStamp(CapturedTable table, Stamp stamp, String value, long micros) {
        Optional<String> stored = handle.select(
                        "SELECT " + stamp.column + " FROM stg.captured_table WHERE id = ?", table.id())
                .mapTo(String.class)
                .findOne();
        if (!stored.equals(Optional.of(value))) {
            stored.ifPresent(other -> markStale(table, stamp.cause, micros));
            handle.execute("UPDATE stg.captured_table SET " + stamp.column + " = ? WHERE id = ?", value, table.id());
        }
    }

    public Optional<Staleness> staleness(CapturedTable table) {
        return handle.select("""
                        SELECT stale_since AS since, stale_causes AS causes FROM stg.captured_table
                        WHERE id = ? AND stale_since IS NOT NULL""", table.id())
                .map(ConstructorMapper.of(Staleness.class))
                .findOne();
    }

    /** Whether a snapshot of the table began within that time. */
    public boolean wasReadWithin(CapturedTable table, Duration time) {
        return handle.select(
                        "SELECT read_at > now() - ? * interval '1 second' FROM stg.captured_table WHERE id = ?",
                        time.toSeconds(),
                        table.id())
                .mapTo(boolean.class)
                .one();
    }

    /** Ends the table's staleness. Save it as awaiting a snapshot first, or a crash would leave it unread. */
    public void markRead(CapturedTable table) {
        handle.execute(
                "UPDATE stg.captured_table SET stale_since = NULL, stale_causes = '{}', read_at = now() WHERE id = ?",
                table.id());
    }
}
