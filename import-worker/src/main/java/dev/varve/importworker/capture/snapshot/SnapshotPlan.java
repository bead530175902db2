package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.capture.state.CaptureRequests.Demand;
import dev.varve.importworker.capture.state.CapturedTableStore;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.state.SourceImports;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.importworker.capture.topic.CaptureTopics;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a source's tables stand.
 *
 * @param streamed by name, those in the stream. One with a problem stays, as the log may hold its last changes.
 * @param due those that need a snapshot
 * @param upToDate those that need none, unless the log turns out to lack some of their changes
 * @param unloggedColumns as {@code table.column}
 */
public record SnapshotPlan(
        Demand demand,
        Map<String, Table> streamed,
        List<Due> due,
        List<Due> upToDate,
        List<String> problems,
        List<String> unloggedColumns) {

    public record Due(Table table, String fingerprint, SourceTable found) {}

    /** Also makes the stored tables, their topics and the publication follow the model. */
    public static SnapshotPlan take(
            Demand demand,
            SourceImports wanted,
            SourceDatabase database,
            CapturedTableStore stored,
            CaptureTopicAdmin topics,
            ColumnFilter columns)
            throws Exception {
        Map<String, Table> tables = follow(wanted, stored, topics);
        Map<String, String> topicIds =
                topics.ensure(tables.values().stream().map(Table::topic).toList());
        SnapshotPlan survey = new SnapshotPlan(
                demand, new HashMap<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<SourceTable> inspected = database.publish(wanted.tables());
        columns.follow(wanted, inspected);
        for (SourceTable found : inspected) {
            Table table = Objects.requireNonNull(tables.get(found.name()));
            Set<Integer> readers = wanted.readersOf(table.name());
            String fingerprint =
                    found.fingerprint() + ' ' + topicIds.get(table.topic()) + columns.fingerprint(table.name());
            if (found.problem() == null) {
                stored.columns().follow(table, database.values(), columns.readers());
            }
            if (table.fingerprint() != null) {
                survey.streamed.put(table.name(), table);
            }
            found.unloggedColumns().forEach(column -> survey.unloggedColumns.add(table.name() + '.' + column));
            if (found.problem() != null) {
                survey.problems.add(found.problem());
            } else if (!fingerprint.equals(table.fingerprint())
                    || (!table.readers().containsAll(readers)
                            && topics.start(table.topic()) > table.snapshotOffset())) {
                survey.due.add(new Due(table.readBy(readers), fingerprint, found));
            } else {
                survey.upToDate.add(new Due(table.readBy(readers), fingerprint, found));
                if (!table.readers().equals(readers)) {
                    stored.save(table.readBy(readers));
                }
            }
        }
        return survey;
    }

    /** Those that are due and not in the stream yet. */
    public List<Due> joining() {
        return due.stream().filter(next -> next.table().fingerprint() == null).toList();
    }

    /** Those tables that the database still has as they were found. */
    public static List<Due> unaltered(List<Due> tables, SourceDatabase database) throws SQLException {
        Map<String, String> now = database
                .inspect(tables.stream().map(next -> next.table().name()).toList())
                .stream()
                .collect(Collectors.toMap(SourceTable::name, SourceTable::fingerprint));
        return tables.stream()
                .filter(next ->
                        next.found().fingerprint().equals(now.get(next.table().name())))
                .toList();
    }

    @Nullable
    public String problem() {
        return problems.isEmpty() ? null : problems.stream().distinct().collect(Collectors.joining(" "));
    }

    private static Map<String, Table> follow(SourceImports wanted, CapturedTableStore stored, CaptureTopicAdmin topics)
            throws Exception {
        List<String> missing = new ArrayList<>(wanted.tables());
        for (Table table : stored.all()) {
            if (!missing.remove(table.name())) {
                topics.delete(table.topic());
                stored.remove(table);
            }
        }
        missing.forEach(table -> stored.add(table, CaptureTopics.of(wanted.source(), table)));
        return stored.all().stream().collect(Collectors.toMap(Table::name, Function.identity()));
    }
}
