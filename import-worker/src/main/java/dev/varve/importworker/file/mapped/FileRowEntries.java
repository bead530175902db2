package dev.varve.importworker.file.mapped;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.varve.importworker.file.content.FileRow;
import dev.varve.importworker.file.mapped.FileRowStore.Entry;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.RuleError;
import dev.varve.model.Import;
import dev.varve.model.Rule;
import dev.varve.model.json.Json;
import dev.varve.model.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts together what is known of each row of a batch.
 *
 * @param names of the rows' cells
 * @param joins whose partners the rows have
 * @param rejecting whether any row may yet become a reject, and so must keep its cells
 * @param staged whether the mapped values are final
 */
public record FileRowEntries(List<String> names, List<Import.Join> joins, boolean rejecting, boolean staged) {

    public List<Entry> of(
            List<FileRow> rows, MappedRows mapped, @Nullable Long[] times, List<@Nullable String[]> extras) {
        @Nullable RuleError[] broken = new RuleError[rows.size()];
        mapped.ruleErrors().forEach(error -> broken[error.row()] = error);
        List<Entry> entries = new ArrayList<>(rows.size());
        for (int index = 0; index < rows.size(); index++) {
            FileRow row = rows.get(index);
            String problem = row.defect() == null && mapped.errors().has(index)
                    ? mapped.errors().byRow().get(index) + partners(row)
                    : row.defect();
            boolean mayBeRejected =
                    rejecting || (broken[index] != null && broken[index].action() == Rule.Action.REJECT);
            entries.add(new Entry(
                    row.line(),
                    mapped.keys()[index],
                    times[index],
                    staged && problem == null ? mapped.row(index) : null,
                    problem,
                    broken[index],
                    mayBeRejected ? data(row) : null,
                    extras.isEmpty() ? List.of() : across(extras, index)));
        }
        return entries;
    }

    /** The same for rows whose cells are all the same. */
    public static String fingerprint(FileRow row) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (int column = 0; column < row.cells().length; column++) {
            String cell = row.error(column) == null ? row.cell(column) : row.written(column);
            if (cell != null) {
                hasher.putInt(column).putInt(cell.length()).putUnencodedChars(cell);
            }
        }
        return hasher.hash().toString();
    }

    private static List<@Nullable String> across(List<@Nullable String[]> columns, int row) {
        List<@Nullable String> values = new ArrayList<>(columns.size());
        for (@Nullable String[] column : columns) {
            values.add(Values.stated(column[row]) ? column[row] : null);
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

    /** As a JSON object. A cell that has no name of its own goes by its place. */
    private String data(FileRow row) {
        Map<String, @Nullable String> cells = new LinkedHashMap<>();
        for (int column = 0; column < Math.max(names.size(), row.span()); column++) {
            String name = column < names.size() ? names.get(column) : "";
            cells.put(name.isEmpty() || cells.containsKey(name) ? "cell " + (column + 1) : name, row.written(column));
        }
        return Values.storable(Json.write(cells));
    }
}
