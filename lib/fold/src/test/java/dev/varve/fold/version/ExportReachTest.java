package dev.varve.fold.version;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.timeline.ExportChain;
import dev.varve.fold.timeline.ExportReach;
import dev.varve.model.Import.Mode;
import dev.varve.model.Scd;
import dev.varve.model.value.ValueText;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds the short cut to the fold: an export leaves each key outside its reach as it was. */
class ExportReachTest {
    private static final List<Mode> MODES = List.of(Mode.values());
    private static final int SEEDS = Integer.getInteger("seeds", 20_000);

    @Test
    void anExportChangesNoKeyOutsideItsReach() {
        Map<ExportReach.Keys, Integer> spared = new EnumMap<>(ExportReach.Keys.class);
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomKey key = new RandomKey(new Random(seed));
            Stage stage = key.stage;
            FileJob head = new ExportChain(1, stage.jobs, 0).head();
            List<FileJob> earlier = List.copyOf(stage.jobs);
            List<String> before = stage.load();

            // The export stores nothing for the key: it has the head's row, or lacks the key as the head does.
            stage.ignoresListings = false;
            stage.by(1);
            key.job(head.time() + key.random.nextInt(6), head.mode(), head.clear(), true);
            ExportReach reach = ExportReach.of(
                    stage.jobs.get(earlier.size()), head, stage.layout.entity(), earlier, stage.truncations);

            boolean reached = switch (reach.keys()) {
                case DIFFERING -> false;
                case RECENTLY_OBSERVED -> stage.observations.stream().anyMatch(reach::isRecent);
                case ALL -> true;
            };
            List<String> after = stage.load();
            if (!reached) {
                assertThat(after).as("seed %d", seed).isEqualTo(before);
                spared.merge(reach.keys(), 1, Integer::sum);
            }
            if (before.isEmpty() && !reach.mayAddUnchangedKeys()) {
                assertThat(after).as("seed %d", seed).isEmpty();
            }
        }
        assertThat(spared.values()).hasSize(2).allMatch(count -> count > SEEDS / 100);
    }

    /** Too rare for the seeds: the key lives only by a removed import's listing, and an insert then brings it back. */
    @Test
    void anImportsRemovalPutsEveryKeyInReach() {
        Stage stage = new Stage(Entities.of(Scd.SCD2));
        stage.by(2).export(1, "a").export(2).by(3).export(1, "a");
        stage.by(1).job(3, Mode.INSERT, false, true).row(Kind.STATED, null, "b");
        assertThat(stage.removeImport(3, 4).load()).containsExactly("1 false [a]", "4 true [a]");
        List<FileJob> earlier = List.copyOf(stage.jobs);

        assertThat(stage.job(5, Mode.INSERT, false, true).load()).endsWith("5 false [b]");
        assertThat(ExportReach.of(stage.jobs.get(4), earlier.get(3), stage.layout.entity(), earlier, List.of())
                        .keys())
                .isEqualTo(ExportReach.Keys.ALL);
    }

    @Test
    void aChainTakesNeitherSmallNorLateFilesNorFilesOfChanges() {
        Stage stage = new Stage(Entities.of(Scd.SCD2)).job(10, Mode.MERGE, true, true);
        ExportChain chain = new ExportChain(1, stage.by(2).job(20, Mode.MERGE, true, true).jobs, 100);

        assertThat(chain.takes(10, false, 500, head -> 1000)).isTrue();
        assertThat(chain.takes(10, true, 100, head -> 1000)).isTrue();
        assertThat(chain.takes(10, false, 499, head -> 1000)).isFalse();
        assertThat(chain.takes(10, true, 99, head -> 1000)).isFalse();
        assertThat(chain.takes(9, true, 1000, head -> 1000)).isFalse();
    }

    /** One key's past, from three imports. The first has a chain of exports. */
    private static final class RandomKey {
        final Random random;
        final Stage stage = new Stage(Entities.of(Scd.SCD2, Scd.SCD1, Scd.SCD0));
        private final Map<Integer, Long> headTimes = new HashMap<>();

        RandomKey(Random random) {
            this.random = random;
            stage.ignoresListings = random.nextInt(8) == 0;
            for (int steps = random.nextInt(8); steps > 0 || !headTimes.containsKey(1); steps--) {
                stage.by(steps > 0 ? 1 + random.nextInt(3) : 1);
                step(1 + random.nextInt(8));
            }
        }

        private void step(long time) {
            switch (random.nextInt(12)) {
                case 0 -> stage.event(time, random.nextInt(5), values());
                case 1 -> stage.delete(time, random.nextInt(5));
                case 2 -> stage.truncate(time, random.nextInt(5));
                case 3 -> stage.removeImport(2 + random.nextInt(2), time);
                case 4 -> {
                    if (!stage.jobs.isEmpty()) {
                        stage.undo(random.nextInt(stage.jobs.size()));
                    }
                }
                case 5 -> job(time, Mode.MERGE, true, false).row(Kind.STATED, 1L + random.nextInt(8), values());
                case 6, 7 -> row(job(time, Mode.MERGE, false, false), false);
                default -> row(job(headTimes.merge(stage.importId, time, Math::max), Mode.MERGE, true, true), true);
            }
        }

        private void row(Stage file, boolean chained) {
            int choice = random.nextInt(7);
            if (choice < 3) {
                file.row(Kind.STATED, null, values());
            } else if (choice == 3) {
                file.row(Kind.KEPT, null, (String[]) null);
            } else if (choice == 4 && chained) {
                file.row(Kind.ABSENT, null, (String[]) null);
            }
        }

        private String[] values() {
            String[] values = new String[3];
            for (int slot = 0; slot < values.length; slot++) {
                values[slot] = List.of("a", "b", ValueText.UNSTATED).get(random.nextInt(3));
            }
            return values;
        }

        /** Mostly with the usual settings. Varve refuses {@code clear} with {@code update}. */
        Stage job(long time, Mode usualMode, boolean usualClear, boolean chained) {
            Mode mode = random.nextInt(4) > 0 ? usualMode : MODES.get(random.nextInt(MODES.size()));
            boolean clear = (random.nextInt(4) > 0) == usualClear;
            return stage.job(time, mode, clear && mode != Mode.UPDATE, chained);
        }
    }
}
