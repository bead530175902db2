package dev.varve.importworker.file.form;

import dev.varve.core.value.BadValue;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the form that fits the most of a column's cells, while the column is being read. Each batch is read in the
 * form that leads by then, so a second pass is needed only if the lead changes after it has made a difference.
 */
final class FormChoice {
    private final List<? extends Form> forms;
    private final long[] misfits;

    /** For each form, whether it would have read a cell otherwise than that was read. */
    private final boolean[] differed;

    /** For each two forms, the first cell that both fit with different values. */
    private final @Nullable Disagreement[][] disagreements;

    private int leader;
    private boolean settled;

    private record Disagreement(long line, String cell, String one, String other) {}

    FormChoice(List<? extends Form> forms) {
        this.forms = forms;
        this.misfits = new long[forms.size()];
        this.differed = new boolean[forms.size()];
        this.disagreements = new Disagreement[forms.size()][forms.size()];
    }

    Form leader() {
        return forms.get(leader);
    }

    boolean anyFits(String cell) {
        return forms.stream().anyMatch(form -> form.read(cell) != null);
    }

    boolean fitsAll() {
        return misfits[leader] == 0;
    }

    /** The cells in a machine's spelling: null where a cell is null, or is not in the leading form. */
    @Nullable
    String[] read(@Nullable String[] batch, IntToLongFunction lines) {
        if (settled) {
            return readAs(leader, batch);
        }
        long filled = filled(batch);
        @Nullable String[][] readings = new String[forms.size()][];
        for (int form = 0; form < readings.length; form++) {
            readings[form] = readAs(form, batch);
            long fitting = filled(readings[form]);
            misfits[form] += filled - fitting;
            for (int earlier = 0; earlier < form && fitting > 0; earlier++) {
                if (disagreements[earlier][form] == null) {
                    disagreements[earlier][form] = disagreement(batch, readings[earlier], readings[form], lines);
                }
            }
        }
        leader = 0;
        for (int form = 1; form < readings.length; form++) {
            leader = misfits[form] < misfits[leader] ? form : leader;
        }
        for (int form = 0; form < readings.length; form++) {
            differed[form] = differed[form] || !Arrays.equals(readings[form], readings[leader]);
        }
        return readings[leader];
    }

    /** Fixes the form, once all cells were read. Returns whether they were all read as it reads them. */
    boolean settle() {
        boolean right = settled || !differed[leader];
        settled = true;
        return right;
    }

    /** Where another form fits as many cells as the leading one and gives other values: the place and the remedy. */
    Optional<String> ambiguity(String column) {
        for (int form = leader + 1; form < forms.size(); form++) {
            Disagreement found = disagreements[leader][form];
            if (found != null && misfits[form] == misfits[leader]) {
                return Optional.of("line " + found.line() + ", column " + column + ": " + BadValue.quote(found.cell())
                        + " may be " + found.one() + " or " + found.other() + ", and no other row tells which. Set `"
                        + leader().setting() + "` or `" + forms.get(form).setting()
                        + "` under `files` in the import's source.");
            }
        }
        return Optional.empty();
    }

    private @Nullable String[] readAs(int index, @Nullable String[] batch) {
        Form form = forms.get(index);
        @Nullable String[] readings = new String[batch.length];
        for (int row = 0; row < batch.length; row++) {
            readings[row] = batch[row] == null ? null : form.read(batch[row]);
        }
        return readings;
    }

    private static long filled(@Nullable String[] values) {
        long filled = 0;
        for (String value : values) {
            filled += value == null ? 0 : 1;
        }
        return filled;
    }

    private static @Nullable Disagreement disagreement(
            @Nullable String[] batch, @Nullable String[] one, @Nullable String[] other, IntToLongFunction lines) {
        for (int row = 0; row < batch.length; row++) {
            if (one[row] != null && other[row] != null && !one[row].equals(other[row])) {
                return new Disagreement(lines.applyAsLong(row), batch[row], one[row], other[row]);
            }
        }
        return null;
    }
}
