package dev.varve.importworker.stream.state;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.model.Entity;
import dev.varve.platform.staging.StagingViewStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.Query;

/** Reads back the values that an entity has in staging now, after all revisions. */
public record StagedValueTable(StateStore state, Entity entity) {
    /** Orders what one batch says of one event and key: what it stages anew counts, and not its retraction. */
    public static final String RETRACTION_LAST = "kind = " + Observation.Kind.ABSENT.code() + ", kind";

    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    private record StagedEvent(EventId event, String key, boolean passed, byte[] values) {}

    /**
     * A query for the observations that count now, among those that meet the SQL condition. An event that is staged
     * again replaces what it had staged for the same key, and a dry run counts for nothing.
     */
    public static String latestObservations(int entityId, String condition) {
        return """
                SELECT DISTINCT ON (key, lane, "offset") * FROM %s
                WHERE batch NOT IN (SELECT number FROM stg.batch WHERE entity = %d AND dry_run) AND %s
                ORDER BY key, lane, "offset", batch DESC, %s""".formatted(StagedObservationStore.observations(entityId), entityId, condition, RETRACTION_LAST);
    }

    /** Hands on what all imports have said of each of those keys so far, in order of time. Walk each list from its start. */
    public void forEachPast(List<String> keys, BiConsumer<String, List<Statement>> use) {
        StagingViewStore staging = StagingViewStore.latest(state.handle(), entity.id());
        Timeline timeline = staging.timeline(new RowLayout(entity));
        MemoryBudget.inParts(
                keys,
                key -> MemoryBudget.describe(entity, key),
                (some, budget) -> staging.observations(some, 0, budget)
                        .forEach((key, observations) -> use.accept(key, timeline.of(observations))));
    }

    /**
     * The values that those events staged, by event and business key. A running stream finds only those under the given
     * keys, since staging is indexed by key. A correction finds them under any key.
     */
    public Map<EventId, Map<String, byte[]>> of(List<EventId> events, List<String> keys) {
        Map<EventId, Map<String, byte[]>> found = new HashMap<>();
        for (StagedEvent staged : find(events, keys)) {
            if (staged.passed()) {
                found.computeIfAbsent(staged.event(), event -> new HashMap<>()).put(staged.key(), staged.values());
            }
        }
        return found;
    }

    /** Whether those events passed their import's filter. One that staged neither values nor a mark is missing. */
    public Map<EventId, Boolean> verdicts(List<EventId> events, List<String> keys) {
        return find(events, keys).stream()
                .collect(Collectors.toMap(StagedEvent::event, StagedEvent::passed, Boolean::logicalOr));
    }

    /** For those of the keys whose values this import has staged, the earliest time of them. */
    public Map<String, Long> firstStated(List<String> keys) {
        if (keys.isEmpty() || !StagedObservationStore.hasObservations(state.handle(), entity.id())) {
            return Map.of();
        }
        return state.query("SELECT key, min(micros) AS time FROM (%s) latest WHERE kind = %d GROUP BY key"
                        .formatted(
                                latestObservations(entity.id(), "import_id = :import AND key = ANY(:keys)"),
                                Observation.Kind.STATED.code()))
                .bindArray("keys", String.class, keys)
                .map((row, context) -> Map.entry(row.getString("key"), row.getLong("time")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    private List<StagedEvent> find(List<EventId> events, List<String> keys) {
        if (!StagedObservationStore.hasObservations(state.handle(), entity.id())) {
            return List.of();
        }
        Query query = state.isCopy()
                ? state.handle().createQuery("SELECT * FROM " + copyByEvent() + " WHERE " + StateStore.AT_EVENTS)
                : state.query(latest("import_id = :import AND key = ANY(:keys) AND " + StateStore.AT_EVENTS))
                        .bindArray("keys", String.class, keys);
        return StateStore.withEvents(query, events)
                .map((row, context) -> new StagedEvent(
                        EventLogTable.eventId(row),
                        row.getString("key"),
                        row.getInt("kind") == Observation.Kind.STATED.code(),
                        row.getBytes("values")))
                .list();
    }

    /**
     * A correction asks for most events, so its first question copies staging into a table that is indexed by event.
     */
    private String copyByEvent() {
        state.handle().execute("""
                CREATE TEMP TABLE IF NOT EXISTS staged_values AS %s;
                CREATE INDEX IF NOT EXISTS staged_values_by_event ON pg_temp.staged_values (lane, "offset")""".formatted(latest("lane IN (SELECT id FROM stg.lane)")));
        return "pg_temp.staged_values";
    }

    private String latest(String condition) {
        return "SELECT lane, \"offset\", key, coalesce(\"values\", '') AS \"values\", kind FROM (%s) latest WHERE kind IN (%d, %d)"
                .formatted(
                        latestObservations(entity.id(), condition),
                        Observation.Kind.STATED.code(),
                        Observation.Kind.FILTERED.code());
    }
}
