package dev.varve.importworker.capture.postgres;

import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.Source;
import dev.varve.model.json.Json;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Replication slots that are no longer read, and that any worker drops as soon as their server can be reached. */
@Singleton
public record AbandonedSlotTable(StagingDatabase database) {
    /** A slot to drop. The publication is null if the source's next slot uses it, so that it must stay. */
    public record Slot(
            Source.Database source, String name, @Nullable String publication) {}

    /**
     * Tries to drop the slot that is due next, if there is one. After a failure it is due again after a growing pause.
     *
     * @param drop returns the problem that kept it from dropping the slot
     */
    public void dropNext(Function<Slot, Optional<String>> drop) {
        database.jdbi()
                .useTransaction(handle -> handle.createQuery("""
                        SELECT definition, slot, publication FROM stg.abandoned_slot WHERE next_try <= now()
                        ORDER BY next_try LIMIT 1 FOR UPDATE SKIP LOCKED""")
                        .map((row, context) -> new Slot(
                                Json.read(row.getString("definition"), Source.Database.class),
                                row.getString("slot"),
                                row.getString("publication")))
                        .findOne()
                        .ifPresent(slot -> drop.apply(slot)
                                .ifPresentOrElse(
                                        problem -> postpone(handle, slot, problem),
                                        () -> handle.execute(
                                                "DELETE FROM stg.abandoned_slot WHERE slot = ?", slot.name()))));
    }

    public boolean any() {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("SELECT EXISTS (SELECT FROM stg.abandoned_slot)")
                        .mapTo(boolean.class)
                        .one());
    }

    private static void postpone(Handle handle, Slot slot, String problem) {
        handle.execute("""
                UPDATE stg.abandoned_slot
                SET problem = ?, attempts = attempts + 1,
                    next_try = clock_timestamp() + interval '1 second' * 2 ^ least(attempts, 8)
                WHERE slot = ?""", problem, slot.name());
    }

    /** Has the capture's slot, if it has one, dropped together with that publication. */
    public static void abandon(OwnedCaptureStore owned, String publication) {
        owned.slot().ifPresent(slot -> {
            Source.Database source = owned.definition();
            owned.handle()
                    .execute(
                            "INSERT INTO stg.abandoned_slot (slot, source, definition, address, publication) VALUES (?, ?, ?, ?, ?)",
                            slot,
                            source.name(),
                            Json.write(source),
                            address(source),
                            publication);
        });
    }

    /**
     * The source uses that database again, so its publication must stay when its old slots there are dropped. They are
     * dropped with today's credentials, which are the most likely to work.
     */
    public static void keepPublication(OwnedCaptureStore owned, Source.Database source) {
        owned.handle()
                .execute(
                        "UPDATE stg.abandoned_slot SET publication = NULL, definition = ? WHERE source = ? AND address = ?",
                        Json.write(source),
                        source.name(),
                        address(source));
    }

    private static String address(Source.Database source) {
        return source.host() + ':' + source.port() + '/' + source.database();
    }
}
