package dev.varve.modelservice.workers;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads from the other services' views how streams, captures and loads are getting on. */
@Singleton
public class StreamStatusStore {
    private final ModelDatabase database;

    public StreamStatusStore(ModelDatabase database) {
        this.database = database;
    }

    /**
     * How up to date an entity's table is, in seconds.
     *
     * @param newestChangeAge since the newest loaded change happened at its source; null if none is loaded
     * @param loadLag how long the next staged batch has waited for its load; 0 if all are loaded
     */
    public record Freshness(int entity, @Nullable Double newestChangeAge, double loadLag) {}

    private record ColumnWarnings(long job, List<String> warnings) {}

    private record InputPosition(
            int importId,
            int modelVersion,
            boolean heldUp,
            @Nullable Integer entity,
            @Nullable Long changeNumber) {}

    private record LastChange(int entity, long lastChange) {}

    private record Unread(int importId, long events) {}

    /** By the id of their job. A stream is missing until an import worker has seen it. */
    public Map<Long, StreamStatus> streams() {
        String sql = """
                SELECT job, state, detail, lag, last_batch, coalesce(skipped, 0) AS skipped
                FROM stg.stream_states LEFT JOIN stg.skipped_events USING (import_id)""";
        return Maps.uniqueIndex(
                database.listIfReadable("stg.stream_states", sql, StreamStatus.class), StreamStatus::job);
    }

    /** As {@link #streams}, each combined with the state of its capture, or with how far it has read its inputs. */
    public Map<Long, StreamStatus> streamsAsShown(Model model) {
        Map<Long, StreamStatus> shown = new HashMap<>(streams());
        Map<String, CaptureStatus> captures = captures();
        Supplier<Map<Integer, ReadingPosition>> positions = Suppliers.memoize(this::readingPositions);
        Supplier<Map<Integer, Long>> changes = Suppliers.memoize(this::lastChanges);
        for (Entity entity : model.entities()) {
            for (Import anImport : model.streamImports(entity)) {
                CaptureStatus capture = captures.get(model.sourceOf(anImport).name());
                if (model.readsEntities(anImport)) {
                    ReadingPosition position = positions.get().get(anImport.id());
                    shown.computeIfPresent(anImport.streamJob(), (job, stream) -> stream.at(position, changes.get()));
                } else if (capture != null) {
                    shown.computeIfPresent(anImport.streamJob(), (job, stream) -> stream.fedBy(capture));
                }
            }
        }
        return shown;
    }

    /** By the id of an import that reads entities. It is missing until an import worker has seen it. */
    public Map<Integer, ReadingPosition> readingPositions() {
        String sql = """
                SELECT import_id, r.model_version, held_up, entity, change_number
                FROM stg.readings r LEFT JOIN stg.input_positions USING (import_id)""";
        Map<Integer, ReadingPosition> positions = new HashMap<>();
        for (InputPosition input : database.listIfReadable("stg.readings", sql, InputPosition.class)) {
            ReadingPosition position = positions.computeIfAbsent(
                    input.importId(),
                    unused -> new ReadingPosition(input.modelVersion(), input.heldUp(), new HashMap<>()));
            if (input.entity() != null && input.changeNumber() != null) {
                position.staged().put(input.entity(), input.changeNumber());
            }
        }
        return positions;
    }

    /** By the id of each entity, the number of the last change of its table. */
    public Map<Integer, Long> lastChanges() {
        String sql = "SELECT entity, last_change FROM cor.entity_changes";
        return database.listIfReadable("cor.entity_changes", sql, LastChange.class).stream()
                .collect(Collectors.toMap(LastChange::entity, LastChange::lastChange));
    }

    /** Whether the stream with that job is stopped because it has lost events. */
    public boolean hasLostEvents(long job) {
        String sql = "SELECT job FROM stg.streams_with_loss WHERE job = ?";
        return !database.listIfReadable("stg.streams_with_loss", sql, long.class, job)
                .isEmpty();
    }

    /** By the name of their source. */
    public Map<String, CaptureStatus> captures() {
        String sql = "SELECT source, state, detail, slot_lag FROM stg.capture_states";
        return Maps.uniqueIndex(
                database.listIfReadable("stg.capture_states", sql, CaptureStatus.class), CaptureStatus::source);
    }

    /** By the id of a stream's job, the warnings about columns that its import reads and that no event has had. */
    public Map<Long, List<String>> columnWarnings() {
        String sql = "SELECT job, warnings FROM stg.column_warnings";
        return database.listIfReadable("stg.column_warnings", sql, ColumnWarnings.class).stream()
                .collect(Collectors.toMap(ColumnWarnings::job, ColumnWarnings::warnings));
    }

    /** By the id of their entity. */
    public Map<Integer, Freshness> freshness() {
        if (!database.canRead("cor.loaded_batches")) {
            return Map.of();
        }
        String sql = """
                SELECT e.id AS entity,
                       date_part('epoch', clock_timestamp() - CASE WHEN b.number IS NULL THEN e.newest ELSE b.follows END)
                           AS newest_change_age,
                       coalesce(date_part('epoch', clock_timestamp() - b.staged_at), 0) AS load_lag
                FROM stg.entities e
                JOIN cor.loaded_batches l ON l.entity = e.id
                LEFT JOIN LATERAL (SELECT * FROM stg.batches WHERE entity = e.id AND number > l.loaded_batch
                                   ORDER BY number LIMIT 1) b ON true""";
        return Maps.uniqueIndex(database.listIfReadable("stg.batches", sql, Freshness.class), Freshness::entity);
    }

    /** By import id, how many offsets before the given ends are unread. An import that has read them all is missing. */
    public Map<Integer, Long> unread(List<Query.End> ends) {
        String sql = """
                SELECT import_id, sum(e.last - coalesce(o.next_offset, 0)) AS events
                FROM unnest(?, ?, ?, ?) e(import_id, topic, partition, last)
                LEFT JOIN stg.stream_offsets o USING (import_id, topic, partition)
                WHERE e.last > coalesce(o.next_offset, 0)
                GROUP BY import_id""";
        List<Unread> unread = database.list(
                sql,
                Unread.class,
                ends.stream().mapToInt(Query.End::importId).toArray(),
                ends.stream().map(Query.End::topic).toArray(String[]::new),
                ends.stream().mapToInt(Query.End::partition).toArray(),
                ends.stream().mapToLong(Query.End::offset).toArray());
        return unread.stream().collect(Collectors.toMap(Unread::importId, Unread::events));
    }
}
