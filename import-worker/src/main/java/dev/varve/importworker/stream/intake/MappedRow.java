package dev.varve.importworker.stream.intake;

import dev.varve.mapping.MappedRows;
import dev.varve.mapping.RuleError;
import dev.varve.model.Rule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row in its entity's terms.
 *
 * @param error why it is bad
 * @param broken the rules that it breaks
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole
public record MappedRow(
        @Nullable String key,
        @Nullable String[] values,
        @Nullable String error,
        @Nullable RuleError broken) {

    public static List<MappedRow> of(MappedRows rows) {
        @Nullable RuleError[] broken = new RuleError[rows.keys().length];
        rows.ruleErrors().forEach(error -> broken[error.row()] = error);
        List<MappedRow> mapped = new ArrayList<>(broken.length);
        for (int row = 0; row < broken.length; row++) {
            String error = rows.errors().has(row) ? rows.errors().byRow().get(row) : null;
            mapped.add(new MappedRow(rows.keys()[row], rows.row(row), error, broken[row]));
        }
        return mapped;
    }

    public boolean fails() {
        return broken != null && broken.action() == Rule.Action.FAIL;
    }

    /** Why the row is left out, if it is. */
    public @Nullable String rejection() {
        return broken == null || broken.action() == Rule.Action.WARN ? error : "it breaks " + broken.description();
    }
}
