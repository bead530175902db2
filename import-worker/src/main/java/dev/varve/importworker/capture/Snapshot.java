package dev.varve.importworker.capture;

import dev.varve.core.model.Source;
import dev.varve.importworker.capture.engine.Engine;
import dev.varve.importworker.capture.engine.EngineSettings;
import dev.varve.importworker.sql.capture.CapturedKeys;
import dev.varve.importworker.sql.capture.CapturedTables.Table;
import dev.varve.importworker.sql.capture.OwnedCapture;
import dev.varve.importworker.sql.capture.OwnedCapture.State;
import dev.varve.importworker.sql.source.Position;
import dev.varve.importworker.sql.source.SourceDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Writes the present rows of some tables to their topics, and then a delete for each key that a topic had alive and
 * that is gone. Readers never see a table emptied on the way, as they would after a truncate.
 */
final class Snapshot {
    private final OwnedCapture owned;
    private final Demands demands;
    private final Source.Database source;
    private final SourceDatabase database;
    private final TopicKeeper topics;
    private final TopicWriter writer;
    private final Map<String, Table> tables = new TreeMap<>();
    private final Map<String, SnapshotEvents> events = new HashMap<>();

    Snapshot(
            OwnedCapture owned,
            Demands demands,
            Source.Database source,
            SourceDatabase database,
            TopicKeeper topics,
            TopicWriter writer) {
        this.owned = owned;
        this.demands = demands;
        this.source = source;
        this.database = database;
        this.topics = topics;
        this.writer = writer;
    }

    void take(Survey survey, EngineSettings settings) throws Exception {
        for (Survey.Due due : survey.due()) {
            Table table = due.table().withNextSnapshot();
            owned.tables().save(table);
            tables.put(table.name(), table.snapshotted(due.fingerprint(), topics.end(table.topic())));
        }
        owned.report(State.SNAPSHOT, String.join(", ", tables.keySet()));
        Position position = owned.position().orElseThrow();
        List<String> schemaHistory;
        try (Engine engine = Engine.start(
                settings.snapshot(tables.keySet(), survey.unloggedColumns(), position), Map.of(), List.of())) {
            copyRows(engine);
            schemaHistory = engine.newSchemaHistory();
        }
        for (Table table : tables.values()) {
            deleteVanished(table);
        }
        owned.advance(position, writer.latestTime(), List.of());
        owned.completeSnapshot(List.copyOf(tables.values()), schemaHistory);
    }

    private void copyRows(Engine engine) throws Exception {
        boolean done = false;
        while (!done) {
            List<SourceRecord> records = engine.poll();
            checkStillWanted();
            List<SourceRecord> rows = new ArrayList<>();
            for (SourceRecord record : records) {
                String table = Changes.table(record);
                if (table != null) {
                    rows.add(eventsOf(table).row(record));
                }
                // An engine that doesn't stream sends one heartbeat, after its last row.
                done |= Engine.isHeartbeat(record);
            }
            writer.writeChanges(rows, tables);
        }
    }

    private void deleteVanished(Table table) throws Exception {
        CapturedKeys.Page page = owned.keys().vanished(table, CapturedKeys.Page.START);
        while (!page.keys().isEmpty()) {
            checkStillWanted();
            writer.writeVanished(table, page.keys(), eventsOf(table.name()));
            page = owned.keys().vanished(table, page);
        }
    }

    /** A table's time is taken after its first row was read, so no change that the snapshot shows is later. */
    private SnapshotEvents eventsOf(String table) throws SQLException {
        SnapshotEvents known = events.get(table);
        if (known == null) {
            known = new SnapshotEvents(source, table, Math.max(database.clock(), owned.latestTime() + 1));
            events.put(table, known);
        }
        return known;
    }

    private void checkStillWanted() throws InterruptedException {
        if (!demands.current().of(source).tables().containsAll(tables.keySet())) {
            throw new Demands.Outdated();
        }
    }
}
