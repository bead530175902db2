package dev.varve.mapping;

import dev.varve.mapping.row.RowErrors;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch of rows in their entity's terms.
 *
 * @param keys each row's business key, also for a bad row; null where it could not be made
 * @param columns by the slots of the entity's {@link dev.varve.fold.observation.RowLayout}
 * @param errors the bad rows, which don't include those that only broke a rule
 * @param ruleErrors the other rows that broke a rule, in their order
 * @param incomplete rows that state some but not all inputs of an expression, whose result is then not stated
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record MappedRows(
        @Nullable String[] keys,
        List<@Nullable String[]> columns,
        RowErrors errors,
        List<RuleError> ruleErrors,
        BitSet incomplete) {

    public @Nullable String[] row(int row) {
        @Nullable String[] values = new String[columns.size()];
        for (int slot = 0; slot < values.length; slot++) {
            values[slot] = columns.get(slot)[row];
        }
        return values;
    }
}
