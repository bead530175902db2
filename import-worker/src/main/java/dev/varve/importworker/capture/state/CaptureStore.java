package dev.varve.importworker.capture.state;

import dev.varve.importworker.staging.StagingDatabase;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What any worker may know and ask of the captured databases, whichever worker owns them. */
@Singleton
public class CaptureStore {
    private final StagingDatabase database;

    CaptureStore(StagingDatabase database) {
        this.database = database;
    }

    /** How a request to catch up ended: without a problem, the topics have all that was committed before it. */
    public record Served(@Nullable String problem) {}

    public String installation() {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("SELECT id::text FROM stg.installation")
                        .mapTo(String.class)
                        .one());
    }

    /** The sources of which something is stored. */
    public List<String> sources() {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("SELECT source FROM stg.capture")
                        .mapTo(String.class)
                        .list());
    }

    /** Empty while another worker owns the source. */
    public Optional<OwnedCaptureStore> own(String source) {
        Handle handle = database.jdbi().open();
        boolean locked = false;
        try {
            locked = handle.select("SELECT pg_try_advisory_lock(" + OwnedCaptureStore.LOCK + ")", source)
                    .mapTo(boolean.class)
                    .one();
            return locked ? Optional.of(new OwnedCaptureStore(handle, source)) : Optional.empty();
        } finally {
            if (!locked) {
                handle.close();
            }
        }
    }

    /** Asks the source's owner to catch up with the database as it is now, and returns the request's number. */
    public long ask(String source) {
        return database.jdbi()
                .withHandle(
                        handle -> handle.select("""
                        INSERT INTO stg.capture AS c (source, asked) VALUES (?, 1)
                        ON CONFLICT (source) DO UPDATE SET asked = c.asked + 1
                        RETURNING asked""", source).mapTo(long.class).one());
    }

    /** Has each source's owner review its tables' new columns before it writes another event. Returns how many tables. */
    public int askForColumnReview() {
        return database.jdbi().withHandle(handle -> handle.execute("UPDATE stg.column_choice SET review_asked = true"));
    }

    /** Empty while the request is open. One that was deleted with its capture counts as met. */
    public Optional<Served> served(String source, long request) {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("""
                        SELECT unmet
                        FROM (SELECT) AS one LEFT JOIN stg.capture ON source = :source AND asked >= :request
                        WHERE served >= :request OR served IS NULL""")
                        .bind("source", source)
                        .bind("request", request)
                        .map((row, context) -> new Served(row.getString(1)))
                        .findOne());
    }
}
