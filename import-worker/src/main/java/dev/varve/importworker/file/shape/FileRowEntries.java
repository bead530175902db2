package dev.varve.importworker.file.shape;

import dev.varve.files.content.FileRow;
import dev.varve.importworker.file.mapped.FileRowStore.Entry;
import dev.varve.importworker.file.mapped.RowCells;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.model.Import;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes an {@link Entry} of each row of a mapped batch.
 *
 * @param names the names of the rows' cells
 * @param joins the joins whose partners the rows have
 * @param rejecting whether the import rejects bad rows. Any row may then yet become a reject, for instance because a later
 *     one repeats its key, so each keeps its cells.
 */
record FileRowEntries(List<String> names, List<Import.Join> joins, boolean rejecting) {

    /** {@code extras} has an array for each extra, with a value for each row. */
    List<Entry> of(List<FileRow> rows, MappedRows mapped, @Nullable Long[] times, List<@Nullable String[]> extras) {
        List<Entry> entries = new ArrayList<>(rows.size());
        for (int index = 0; index < rows.size(); index++) {
            FileRow row = rows.get(index);
            RowOutcome outcome = outcome(row, mapped, index);
            boolean mayBeRejected = outcome instanceof RowOutcome.Accepted ? rejecting : outcome.rejection() != null;
            entries.add(new Entry(
                    row.line(),
                    times[index],
                    outcome,
                    mayBeRejected ? RowCells.json(names, row) : null,
                    extras.isEmpty() ? List.of() : extrasOfRow(extras, index)));
        }
        return entries;
    }

    private RowOutcome outcome(FileRow row, MappedRows mapped, int index) {
        RowOutcome outcome = mapped.outcome(index, row.defect());
        return outcome instanceof RowOutcome.Bad bad && row.defect() == null
                ? new RowOutcome.Bad(bad.key(), bad.rejection() + partners(row), bad.badColumns())
                : outcome;
    }

    private static List<@Nullable String> extrasOfRow(List<@Nullable String[]> columns, int row) {
        List<@Nullable String> values = new ArrayList<>(columns.size());
        for (@Nullable String[] column : columns) {
            values.add(ValueText.stated(column[row]) ? column[row] : null);
        }
        return values;
    }

    private String partners(FileRow row) {
        StringBuilder text = new StringBuilder();
        for (int join = 0; join < row.partners().size(); join++) {
            long line = row.partners().get(join);
            if (line > 0) {
                text.append(" (joined to line ").append(line).append(" of ");
                text.append(joins.get(join).alias()).append(')');
            }
        }
        return text.toString();
    }
}
