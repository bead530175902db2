package dev.varve.mapping;

import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.RuleError;
import dev.varve.mapping.row.RowErrors;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A batch of rows in their entity's terms, column by column. A caller that checks more than the mapping does, such as a
 * {@code time} column, adds to the {@code errors} before it asks for the rows' outcomes.
 *
 * @param keys each row's business key, also for a bad row; null where it could not be made
 * @param columns by the slots of the entity's {@link dev.varve.fold.observation.RowLayout}
 * @param errors why rows are bad; a broken rule is no such reason
 * @param ruleErrors for each row, the rules that it breaks, or null
 * @param incomplete the rows that state some but not all inputs of an expression, whose result is then not stated,
 *     and those that leave out an input of the filter, which are then bad
 * @param filtered the rows that fail the import's {@code where}; errors that a caller adds to them don't count
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record MappedRows(
        @Nullable String[] keys,
        List<@Nullable String[]> columns,
        RowErrors errors,
        @Nullable RuleError[] ruleErrors,
        BitSet incomplete,
        BitSet filtered) {

    /** A {@code defect} that the source's reader has found in the row makes it bad, whatever its mapping gave. */
    public RowOutcome outcome(int row, @Nullable String defect) {
        if (defect == null && filtered.get(row)) {
            return new RowOutcome.Filtered(keys[row]);
        }
        String error = defect == null ? errors.of(row) : defect;
        return error == null
                ? RowOutcome.of(Objects.requireNonNull(keys[row]), values(row), ruleErrors[row])
                : new RowOutcome.Bad(keys[row], error, defect == null ? errors.badColumns(row) : List.of());
    }

    public List<RowOutcome> outcomes() {
        return IntStream.range(0, keys.length)
                .mapToObj(row -> outcome(row, null))
                .toList();
    }

    private @Nullable String[] values(int row) {
        @Nullable String[] values = new String[columns.size()];
        for (int slot = 0; slot < values.length; slot++) {
            values[slot] = columns.get(slot)[row];
        }
        return values;
    }
}
