package dev.varve.importworker.capture.snapshot;

import com.google.common.collect.Maps;
import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.columns.SourceColumnStore;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.capture.state.CaptureReaders;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.SourceImports;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.importworker.capture.topic.CaptureTopics;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Starts a round: makes the stored tables, their topics and their columns follow the model, and finds the snapshots due. */
public record SnapshotPlanner(
        OwnedCaptureStore owned,
        SourceDatabase database,
        CaptureTopicAdmin topics,
        ColumnFilter columns,
        CaptureReaders readers) {

    public SnapshotPlan plan(SourceImports imports) throws Exception {
        Map<String, CapturedTable> tables = addAndDeleteTables(imports);
        Map<String, String> topicIds =
                topics.ensure(tables.values().stream().map(CapturedTable::topic).toList());
        database.tables().publish(imports.tables());
        List<SourceTable> inspected = database.tables().inspect(imports.tables());
        columns.follow(imports, inspected);

        Set<String> requested = owned.snapshotRequests().awaitedTables(owned.source());
        List<SnapshotPlan.Entry> due = new ArrayList<>();
        List<SnapshotPlan.Entry> upToDate = new ArrayList<>();
        List<String> unloggedColumns = new ArrayList<>();
        Set<String> problems = new LinkedHashSet<>();
        for (SourceTable found : inspected) {
            CapturedTable table = Objects.requireNonNull(tables.get(found.name()));
            found.unloggedColumns().forEach(column -> unloggedColumns.add(table.name() + '.' + column));
            if (found.problem() != null) {
                problems.add(found.problem());
                continue;
            }
            SourceColumnStore.update(owned, table, database.values(), readers);
            String fingerprint =
                    found.fingerprint() + ' ' + topicIds.get(table.topic()) + columns.fingerprint(table.name());
            var entry = new SnapshotPlan.Entry(table.readBy(imports.readersOf(table.name())), fingerprint, found);
            if (!fingerprint.equals(table.fingerprint())
                    || hasLateReader(table, imports)
                    || requested.contains(table.name())) {
                due.add(entry);
            } else {
                upToDate.add(entry);
                if (!entry.table().equals(table)) {
                    owned.tables().save(entry.table());
                }
            }
        }
        return new SnapshotPlan(
                Maps.filterValues(tables, CapturedTable::isStreamed),
                due,
                upToDate,
                problems.isEmpty() ? null : String.join(" ", problems),
                unloggedColumns);
    }

    /** Whether the table has a new import, and its last snapshot has expired from the topic. */
    private boolean hasLateReader(CapturedTable table, SourceImports imports) throws Exception {
        return !table.readers().containsAll(imports.readersOf(table.name()))
                && topics.start(table.topic()) > table.snapshotOffset();
    }

    private Map<String, CapturedTable> addAndDeleteTables(SourceImports imports) throws Exception {
        List<String> missing = new ArrayList<>(imports.tables());
        for (CapturedTable table : owned.tables().all()) {
            if (!missing.remove(table.name())) {
                topics.delete(table);
            }
        }
        missing.forEach(table -> owned.tables().add(table, CaptureTopics.of(imports.source(), table)));
        return Maps.uniqueIndex(owned.tables().all(), CapturedTable::name);
    }
}
