package dev.varve.importworker.capture.state;

import dev.varve.importworker.staging.StagingDatabase;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What any worker may ask about the captured sources, whichever worker owns them. */
@Singleton
public record CaptureStore(StagingDatabase database) {
    /** How a request to catch up ended. If it has no problem, the topics hold all that was committed before it. */
    public record Answer(@Nullable String problem) {}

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
        return OwnedCaptureStore.tryLock(database.jdbi(), source);
    }

    /** Asks the source's owner to catch up with the database as it is now, and returns the request's number. */
    public long requestCatchUp(String source) {
        return database.jdbi()
                .withHandle(
                        handle -> handle.select("""
                        INSERT INTO stg.capture AS c (source, asked) VALUES (?, 1)
                        ON CONFLICT (source) DO UPDATE SET asked = c.asked + 1
                        RETURNING asked""", source).mapTo(long.class).one());
    }

    /** Empty while the request is open. A request whose capture has been deleted counts as met. */
    public Optional<Answer> answer(String source, long request) {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("""
                        SELECT unmet
                        FROM (SELECT) AS one LEFT JOIN stg.capture ON source = :source AND asked >= :request
                        WHERE served >= :request OR served IS NULL""")
                        .bind("source", source)
                        .bind("request", request)
                        .map((row, context) -> new Answer(row.getString("unmet")))
                        .findOne());
    }
}
