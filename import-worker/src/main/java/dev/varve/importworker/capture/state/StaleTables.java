package dev.varve.importworker.capture.state;

import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Remembers which captured tables have to be read again, because the log lacks some of their changes. */
public final class StaleTables {
    private final Handle handle;

    StaleTables(Handle handle) {
        this.handle = handle;
    }

    /** {@code since} is the time of the first such change, in microseconds. */
    public record Stale(long since, List<StaleCause> causes) {}

    public void add(Table table, StaleCause cause, long time) {
        handle.createUpdate("""
                        UPDATE stg.captured_table
                        SET stale_since = least(stale_since, :time), stale_causes = stale_causes || :cause::text,
                            fingerprint = CASE WHEN NOT :leavesStream THEN fingerprint END
                        WHERE id = :id AND (:leavesStream OR :cause <> ALL (stale_causes))""")
                .bind("id", table.id())
                .bind("time", time)
                .bind("cause", cause.name())
                .bind("leavesStream", cause == StaleCause.UNKNOWN_DEFINITION)
                .execute();
    }

    /** Whether another revision of the table's definition was stored before. */
    public boolean hasOtherRevision(Table table, String revision) {
        return handle.select(
                        "SELECT coalesce(revision <> ?, false) FROM stg.captured_table WHERE id = ?",
                        revision,
                        table.id())
                .mapTo(boolean.class)
                .one();
    }

    public void noteRevision(Table table, String revision) {
        handle.execute(
                "UPDATE stg.captured_table SET revision = ? WHERE id = ? AND revision IS DISTINCT FROM ?",
                revision,
                table.id(),
                revision);
    }

    /** Whether another entry of the table in PostgreSQL's publication was stored before. */
    public boolean hasOtherListing(Table table, String listing) {
        return handle.select(
                        "SELECT coalesce(listing <> ?, false) FROM stg.captured_table WHERE id = ?",
                        listing,
                        table.id())
                .mapTo(boolean.class)
                .one();
    }

    public void noteListing(Table table, String listing) {
        handle.execute(
                "UPDATE stg.captured_table SET listing = ? WHERE id = ? AND listing IS DISTINCT FROM ?",
                listing,
                table.id(),
                listing);
    }

    public Optional<Stale> find(Table table) {
        return handle.select(
                        "SELECT stale_since, stale_causes FROM stg.captured_table WHERE id = ? AND stale_since IS NOT NULL",
                        table.id())
                .map((row, context) -> new Stale(
                        row.getLong(1),
                        Stream.of((String[]) row.getArray(2).getArray())
                                .map(StaleCause::valueOf)
                                .toList()))
                .findOne();
    }

    public boolean wasReadWithin(Table table, Duration time) {
        return handle.select(
                        "SELECT read_at > now() - ? * interval '1 second' FROM stg.captured_table WHERE id = ?",
                        time.toSeconds(),
                        table.id())
                .mapTo(boolean.class)
                .one();
    }

    /** To be called once the table is stored as having a snapshot under way. */
    public void clear(Table table) {
        handle.execute(
                "UPDATE stg.captured_table SET stale_since = NULL, stale_causes = '{}', read_at = now() WHERE id = ?",
                table.id());
    }
}
