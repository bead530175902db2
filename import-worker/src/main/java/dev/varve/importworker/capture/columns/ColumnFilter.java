package dev.varve.importworker.capture.columns;

import com.google.common.collect.Maps;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.capture.state.CaptureReaders;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.SourceImports;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.source.SourceRecord;

/** Keeps the {@link ColumnChoice} of each of a source's tables in step with the model, and applies it to their events. */
public final class ColumnFilter {
    private final OwnedCaptureStore owned;
    private final ColumnChoiceTable choices;
    private final CaptureRequests requests;
    private final SourceDatabase database;
    private final CaptureReaders readers;
    private final Map<String, TableColumns> tables = new HashMap<>();
    private int modelVersion;

    private record TableColumns(
            CapturedTable table,
            List<String> columns,
            TableReads reads,
            ColumnChoice choice,
            ColumnProjection projection) {}

    public ColumnFilter(
            OwnedCaptureStore owned, CaptureRequests requests, SourceDatabase database, CaptureReaders readers) {
        this.owned = owned;
        this.choices = new ColumnChoiceTable(owned.handle());
        this.requests = requests;
        this.database = database;
        this.readers = readers;
    }

    /** Chooses each table's columns anew, for those imports and the tables as they were just inspected. */
    public void follow(SourceImports imports, List<SourceTable> inspected) {
        Map<String, SourceTable> found = Maps.uniqueIndex(inspected, SourceTable::name);
        Map<String, List<String>> columns = Maps.transformValues(found, SourceTable::columns);
        modelVersion = imports.model().version();
        List<CapturedTable> known = owned.tables().all();
        tables.keySet().retainAll(known.stream().map(CapturedTable::name).toList());
        for (CapturedTable table : known) {
            SourceTable present = found.get(table.name());
            boolean asked = choices.takeReviewRequest(table);
            // A table that is no longer imported keeps its last choice until it leaves the stream.
            if (present != null) {
                TableReads reads = TableReads.of(imports.model(), owned.source(), table.name(), columns);
                ColumnChoice choice = choices.of(table);
                if (present.problem() == null) {
                    boolean review = isReviewDue(table, present, choice, reads, imports, asked);
                    choice = save(table, choice, choice.following(modelVersion, reads, present.columns(), review));
                }
                tables.put(
                        table.name(),
                        new TableColumns(table, present.columns(), reads, choice, new ColumnProjection(reads, choice)));
            }
        }
    }

    /** The end of the table's fingerprint. It changes when the rows must be read again for a property, a column or a filter. */
    public String fingerprint(String table) {
        int refills = columnsOf(table).choice().refills();
        return refills == 0 ? "" : " refill " + refills;
    }

    /** Those of a table's columns that an import reads. */
    public Set<String> readAmong(String table, List<String> columns) {
        return columnsOf(table).reads().among(columns);
    }

    /** Takes events by table, and returns them with only the columns that are captured under the latest model. */
    public Map<String, List<SourceRecord>> project(Map<String, List<SourceRecord>> events)
            throws SQLException, InterruptedException {
        if (events.isEmpty()) {
            return events;
        }
        SourceImports imports = requests.latest().importsOf(database.source());
        if (imports.model().version() != modelVersion || choices.isReviewAsked(owned.source())) {
            follow(imports, database.tables().inspect(imports.tables()));
        }
        Map<String, List<SourceRecord>> projected = new HashMap<>();
        events.forEach((table, whole) -> projected.put(
                table, whole.stream().map(columnsOf(table).projection()::apply).toList()));
        return projected;
    }

    /**
     * Forgets the columns that the source has dropped, with effect from the next {@link #follow}. Call it once the log
     * has been read past the inspection that was made for those imports; before that, events may still have them.
     */
    public void forgetDropped(SourceImports imports) {
        // A later model has brought a later inspection, which the log may not have passed yet.
        if (imports.model().version() == modelVersion) {
            tables.values().stream()
                    .filter(known -> !known.columns().isEmpty())
                    .forEach(known ->
                            save(known.table(), known.choice(), known.choice().withOnly(known.columns())));
        }
    }

    /**
     * New columns count as reviewed at each apply. The exception is a table with an import that is stopped, or will stop,
     * for a missing column: a new column may be that one under another name.
     */
    private boolean isReviewDue(
            CapturedTable table,
            SourceTable present,
            ColumnChoice choice,
            TableReads reads,
            SourceImports imports,
            boolean asked) {
        if (choice.equals(ColumnChoice.NONE)) {
            // The table's first choice. If an earlier release streamed it, a column may have been renamed since.
            boolean altered = table.isStreamed() && !table.wasSnapshottedAs(present);
            return !(altered && reads.lacksColumn());
        }
        return (asked || choice.modelVersion() != modelVersion)
                && !reads.lacksColumn()
                && !readers.anyStoppedSince(owned.handle(), imports.readersOf(table.name()), choice.modelVersion());
    }

    private ColumnChoice save(CapturedTable table, ColumnChoice earlier, ColumnChoice choice) {
        if (!choice.equals(earlier)) {
            choices.save(table, choice);
        }
        return choice;
    }

    private TableColumns columnsOf(String table) {
        return Objects.requireNonNull(tables.get(table));
    }
}
