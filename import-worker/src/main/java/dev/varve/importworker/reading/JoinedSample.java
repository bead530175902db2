package dev.varve.importworker.reading;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.importworker.preview.PreviewLimits;
import dev.varve.mapping.reading.InputKey;
import dev.varve.mapping.reading.InputRows;
import dev.varve.mapping.reading.JoinedVersions;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.mapping.reading.VersionJoin;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.ImportPreview;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * The rows, of all times, that a reading import makes of its inputs' first keys.
 *
 * @param rows without those that lack a partner which the search may have missed
 * @param reaches for each side. That of side 0 counts keys.
 */
record JoinedSample(InputRows rows, List<ImportPreview.Reach> reaches) {
    /** With more rows than this, it takes fewer keys. */
    private static final int MOST_ROWS = 10_000;

    static JoinedSample of(InputSampleStore store, Model model, ReadingImport reading) {
        for (int versions = PreviewLimits.PRIMARY_ROWS; versions > 0; versions /= 10) {
            try {
                JoinedSample sample = of(store, model, reading, versions);
                if (sample.rows().size() <= MOST_ROWS) {
                    return sample;
                }
            } catch (MemoryBudget.Exceeded e) {
                // Fewer keys may fit.
            }
        }
        throw new Refusal(
                "The first key of %s has too many versions and partners for a preview. Check the joins' columns."
                        .formatted(reading.inputs().get(0).slug()));
    }

    private static JoinedSample of(InputSampleStore store, Model model, ReadingImport reading, int versions) {
        List<InputKey> roots = new ArrayList<>();
        boolean allRoots = true;
        for (int side : reading.rootSides()) {
            InputSampleStore.Keys keys = store.firstKeys(reading.inputs().get(side), versions);
            keys.first().forEach(key -> roots.add(new InputKey(side, key)));
            allRoots &= keys.whole();
        }
        Set<Integer> searched = new HashSet<>();
        List<JoinedVersions> rows = join(store, reading, roots, searched::add);
        List<Integer> partial = searched.stream()
                .filter(side -> !store.isSearchedWhole(reading.inputs().get(side)))
                .toList();

        List<ImportPreview.Reach> reaches = new ArrayList<>();
        reaches.add(new ImportPreview.Reach(
                roots.stream().filter(root -> root.side() == 0).count(), allRoots, 0));
        for (int side = 1; side < reading.inputs().size(); side++) {
            List<JoinedVersions> kept = reading.joins().get(side - 1).inner()
                    ? join(store, withLeftJoin(model, reading, side), roots, unused -> {})
                    : rows;
            boolean whole = !partial.contains(side);
            reaches.add(new ImportPreview.Reach(
                    whole ? 0 : InputSampleStore.SEARCHED_ROWS, whole, partnerless(kept, side)));
        }
        List<JoinedVersions> certain = rows.stream()
                .filter(row -> partial.stream().allMatch(side -> row.sides()[side] != null))
                .toList();
        return new JoinedSample(new InputRows(reading, certain), reaches);
    }

    private static List<JoinedVersions> join(
            InputSampleStore store, ReadingImport reading, List<InputKey> roots, IntConsumer searched) {
        return VersionJoin.rowsOf(
                roots, reading, store.inputsOf(reading, searched), MemoryBudget.forPart(MemoryBudget.PART_BYTES));
    }

    /** The import with the rows that the inner join of that side leaves out, so that they can be counted. */
    private static ReadingImport withLeftJoin(Model model, ReadingImport reading, int side) {
        List<Import.Join> joins = new ArrayList<>(reading.definition().joins());
        Import.Join inner = joins.get(side - 1);
        joins.set(side - 1, new Import.Join(inner.from(), inner.alias(), inner.left(), inner.right(), false, false));
        return new ReadingImport(model, reading.entity(), reading.definition().withJoins(joins, null, null));
    }

    private static long partnerless(List<JoinedVersions> rows, int side) {
        return rows.stream()
                .filter(row -> row.root().side() < side && row.sides()[side] == null)
                .count();
    }
}
