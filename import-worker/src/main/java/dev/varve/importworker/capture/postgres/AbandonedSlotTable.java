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
public class AbandonedSlotTable {
    private final StagingDatabase database;

    AbandonedSlotTable(StagingDatabase database) {
        this.database = database;
    }

    /** The publication is null where the source's next slot uses it. */
    public record Slot(
            Source.Database source, String name, @Nullable String publication) {}

    /**
     * Tries the slot that is due next, if there is one.
     *
     * @param drop returns the problem that kept it from dropping the slot
     */
    public void dropNext(Function<Slot, Optional<String>> drop) {
        database.jdbi()
                .useTransaction(handle -> handle.createQuery("""
                        SELECT definition, slot, publication FROM stg.abandoned_slot WHERE next_try <= now()
                        ORDER BY next_try LIMIT 1 FOR UPDATE SKIP LOCKED""")
                        .map((row, context) -> new Slot(
                                Json.read(row.getString(1), Source.Database.class), row.getString(2), row.getString(3)))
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

    public static void add(Handle handle, Slot slot) {
        handle.execute(
                "INSERT INTO stg.abandoned_slot (slot, source, definition, address, publication) VALUES (?, ?, ?, ?, ?)",
                slot.name(),
                slot.source().name(),
                OwnedCaptureStore.write(slot.source()),
                address(slot.source()),
                slot.publication());
    }

    /** The source uses that database again, and its credentials of today are the ones most likely to work. */
    public static void keepPublication(Handle handle, Source.Database source) {
        handle.execute(
                "UPDATE stg.abandoned_slot SET publication = NULL, definition = ? WHERE source = ? AND address = ?",
                OwnedCaptureStore.write(source),
                source.name(),
                address(source));
    }

    private static String address(Source.Database source) {
        return source.host() + ':' + source.port() + '/' + source.database();
    }
}
