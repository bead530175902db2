package dev.varve.importworker.capture.columns;

import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.capture.state.CaptureReaders;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.SourceImports;
import dev.varve.model.Source;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.connect.source.SourceRecord;

/** Keeps the {@link ColumnChoice} of each of a source's tables in step with the model, and applies it to their events. */
public final class ColumnFilter {
    private final OwnedCaptureStore owned;
    private final ColumnChoiceTable stored;
    private final CaptureRequests demands;
    private final Source.Database source;
    private final SourceDatabase database;
    private final Map<String, Captured> tables = new HashMap<>();
    private final CaptureReaders readers;
    private int modelVersion;

    private record Captured(
            Table table, List<String> columns, TableReads reads, ColumnChoice choice, ColumnProjection projection) {}

    public ColumnFilter(
            OwnedCaptureStore owned,
            CaptureRequests demands,
            Source.Database source,
            SourceDatabase database,
            CaptureReaders readers) {
        this.readers = readers;
        this.owned = owned;
        this.stored = owned.columnChoices();
        this.demands = demands;
        this.source = source;
        this.database = database;
    }

    /** Follows the model, and the tables as they were just inspected. */
    public void follow(SourceImports wanted, List<SourceTable> inspected) {
        Map<String, SourceTable> found =
                inspected.stream().collect(Collectors.toMap(SourceTable::name, table -> table));
        Map<String, List<String>> columns =
                inspected.stream().collect(Collectors.toMap(SourceTable::name, SourceTable::columns));
        modelVersion = wanted.model().version();
        List<Table> known = owned.tables().all();
        tables.keySet().retainAll(known.stream().map(Table::name).toList());
        for (Table table : known) {
            SourceTable present = found.get(table.name());
            boolean asked = stored.takeReviewRequest(table);
            // A table that is no longer wanted keeps its last choice until it leaves the stream.
            if (present != null) {
                TableReads reads = TableReads.of(wanted.model(), source.name(), table.name(), columns);
                ColumnChoice choice = stored.of(table);
                if (present.problem() == null) {
                    boolean review = isReviewDue(table, present, choice, reads, wanted, asked);
                    choice = save(table, choice, choice.following(modelVersion, reads, present.columns(), review));
                }
                tables.put(
                        table.name(),
                        new Captured(table, present.columns(), reads, choice, new ColumnProjection(reads, choice)));
            }
        }
    }

    /** The table's part of its fingerprint: it changes when the rows must be read again for a property or a column. */
    public String fingerprint(String table) {
        int refills = captured(table).choice().refills();
        return refills == 0 ? "" : " refill " + refills;
    }

    /** Those of a table's columns that an import reads. */
    public Set<String> readAmong(String table, List<String> columns) {
        return captured(table).reads().among(columns);
    }

    /** By table, the events with only the captured columns, by the model that is current now. */
    public Map<String, List<SourceRecord>> project(Map<String, List<SourceRecord>> events)
            throws SQLException, InterruptedException {
        if (events.isEmpty()) {
            return events;
        }
        SourceImports wanted = demands.latest().of(source);
        if (wanted.model().version() != modelVersion || stored.isReviewAsked(source.name())) {
            follow(wanted, database.inspect(wanted.tables()));
        }
        Map<String, List<SourceRecord>> projected = new HashMap<>();
        events.forEach((table, whole) -> projected.put(
                table, whole.stream().map(captured(table).projection()::apply).toList()));
        return projected;
    }

    /** To be called once the log has been read past the survey of that demand; the next survey takes up the result. */
    public void forgetDropped(CaptureRequests.Demand surveyed) {
        // A later model has brought a later inspection, which the log may not have passed yet.
        if (surveyed.of(source).model().version() == modelVersion) {
            tables.values().stream()
                    .filter(captured -> !captured.columns().isEmpty())
                    .forEach(captured -> save(
                            captured.table(),
                            captured.choice(),
                            captured.choice().withOnly(captured.columns())));
        }
    }

    /** At an apply, unless an import is stopped or will be: then a new column may be the one that it is waiting for. */
    private boolean isReviewDue(
            Table table,
            SourceTable present,
            ColumnChoice choice,
            TableReads reads,
            SourceImports wanted,
            boolean asked) {
        if (choice.equals(ColumnChoice.NONE)) {
            String snapshotted = table.fingerprint();
            boolean altered = snapshotted != null && !snapshotted.startsWith(present.fingerprint());
            return !(altered && reads.lacksColumn());
        }
        return (asked || choice.modelVersion() != modelVersion)
                && !reads.lacksColumn()
                && !readers.anyStoppedSince(owned.handle(), wanted.readersOf(table.name()), choice.modelVersion());
    }

    private ColumnChoice save(Table table, ColumnChoice earlier, ColumnChoice choice) {
        if (!choice.equals(earlier)) {
            stored.save(table, choice);
        }
        return choice;
    }

    private Captured captured(String table) {
        return Objects.requireNonNull(tables.get(table));
    }

    public CaptureReaders readers() {
        return readers;
    }
}
