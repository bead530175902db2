package dev.varve.fold.version;

import static dev.varve.model.Scd.SCD0;
import static dev.varve.model.Scd.SCD1;
import static dev.varve.model.Scd.SCD2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.version.Oracle.Fact;
import dev.varve.model.Import.Mode;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever the order, batching and repetition of the same observations, the table is the oracle's. */
class AnyOrderTest {
    private static final int SEEDS = 2000;
    private static final String[] VALUES = {"a", "a", "a", "b", "a_b", "", null, ValueText.UNSTATED};

    @Test
    void eventsShuffledRepeatedAndBatched() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new Random(seed);
            var rows = IntStream.range(0, 1 + random.nextInt(14))
                    .mapToObj(i -> row(random))
                    .toList();
            int perInstant = 1 + random.nextInt(3);
            var arrival = new ArrayList<Integer>();
            var facts = new ArrayList<Fact>();
            for (int i = 0; i < rows.size(); i++) {
                facts.add(fact(i / perInstant, rows.get(i)));
                arrival.addAll(Collections.nCopies(1 + random.nextInt(3), i));
            }
            Collections.shuffle(arrival, random);

            var stage = stage();
            for (int i : arrival) {
                stage.partition = 1 + random.nextInt(2);
                stage.event(i / perInstant, i, rows.get(i));
                if (random.nextInt(3) == 0) {
                    loadKeepingKeys(stage, seed);
                }
            }
            Collections.shuffle(stage.observations, random);
            assertThat(stage.load()).as("seed %d", seed).isEqualTo(new Oracle(facts, 2, 2, 1, 0).versions());
        }
    }

    @Test
    void exportsInAnyOrderChainedOrNotAndUndone() {
        @SuppressWarnings("ArrayRecordComponent")
        record Export(long time, Mode mode, boolean clear, String[] row, boolean undone) {}
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new Random(seed);
            var exports = new ArrayList<Export>();
            var stage = stage();
            String[] head = null;
            for (int i = random.nextInt(12); i >= 0; i--) {
                String[] row = random.nextBoolean() ? head : row(random);
                var export = new Export(
                        random.nextInt(8),
                        List.of(Mode.INSERT, Mode.UPDATE, Mode.MERGE).get(Math.min(2, random.nextInt(6))),
                        random.nextBoolean(),
                        row,
                        random.nextInt(6) == 0);
                boolean chained = random.nextInt(3) > 0;
                stage.job(export.time(), export.mode(), export.clear(), chained);
                if (chained ? !Arrays.equals(row, head) : row != null) {
                    stage.row(row == null ? Kind.ABSENT : Kind.STATED, null, row);
                }
                head = chained ? row : head;
                loadKeepingKeys(stage, seed);
                exports.add(export);
            }
            IntStream.range(0, exports.size())
                    .filter(i -> exports.get(i).undone())
                    .forEach(stage::undo);

            var facts = new ArrayList<Fact>();
            exports.removeIf(Export::undone);
            exports.sort(Comparator.comparingLong(Export::time));
            for (Export export : exports) {
                boolean exists = !facts.isEmpty() && facts.get(facts.size() - 1).values() != null;
                boolean admitted = export.mode() == Mode.MERGE || exists == (export.mode() == Mode.UPDATE);
                if (export.clear() || (export.row() != null && admitted)) {
                    facts.add(fact(export.time(), export.row()));
                }
            }
            assertThat(stage.load()).as("seed %d", seed).isEqualTo(new Oracle(facts, 2, 2, 1, 0).versions());
        }
    }

    @Test
    void exportsOfThreeImportsInAnyOrderChainedOrNotUndoneAndRemoved() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new Random(seed);
            var exports = new ArrayList<Oracle.Export>();
            var removals = new HashMap<Integer, Long>();
            var heads = new HashMap<Integer, String[]>();
            var stage = stage();
            for (int i = random.nextInt(14); i >= 0; i--) {
                int importId = 1 + random.nextInt(3);
                long time = random.nextInt(8);
                // The oracle doesn't know whether an import with two files at one instant has dropped the key.
                boolean removes = seed % 2 == 1;
                if (removes
                        && exports.stream()
                                .anyMatch(one ->
                                        one.importId() == importId && one.fact().time() == time)) {
                    continue;
                }
                String[] head = heads.get(importId);
                String[] row = random.nextInt(3) == 0 ? null : random.nextBoolean() ? head : row(random);
                boolean chained = random.nextBoolean();
                stage.by(importId).job(time, Mode.MERGE, true, chained);
                if (chained ? !Arrays.equals(row, head) : row != null) {
                    stage.row(row == null ? Kind.ABSENT : Kind.STATED, null, row);
                }
                heads.put(importId, chained ? row : head);
                if (random.nextInt(6) == 0) {
                    stage.undo(stage.jobs.size() - 1);
                } else {
                    exports.add(new Oracle.Export(importId, fact(time, row)));
                }
                if (removes && random.nextInt(3) == 0) {
                    stage.removeImport(importId, removals.computeIfAbsent(importId, id -> 8L + random.nextInt(3)));
                }
                loadKeepingKeys(stage, seed);
            }
            Collections.shuffle(stage.observations, random);
            assertThat(stage.load())
                    .as("seed %d", seed)
                    .isEqualTo(new Oracle(Oracle.ofExports(exports, removals), 2, 2, 1, 0).versions());
        }
    }

    @Test
    void correctionsAmongLateEventsAndChainedExportsAndTheirUndos() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new Random(seed);
            var stage = stage();
            var facts = new ArrayList<Fact>();
            var corrections = new ArrayList<Oracle.Corrected>();
            String[] head = null;
            for (int i = random.nextInt(12); i >= 0; i--) {
                String[] row = random.nextBoolean() ? head : row(random);
                long time = 2L * random.nextInt(10);
                if (random.nextInt(3) == 0) {
                    row = random.ints(1 + random.nextInt(4), 0, VALUES.length)
                            .mapToObj(v -> VALUES[v])
                            .toArray(String[]::new);
                    long from = random.nextInt(6) == 0 ? Times.BEGIN : time;
                    long to = random.nextInt(6) == 0 ? Times.END : time + 2 + 2L * random.nextInt(6);
                    stage.correct(from, to, row);
                    corrections.add(new Oracle.Corrected(from, to, fact(0, row).values()));
                } else if (seed % 2 == 0) {
                    stage.event(time, 100 * time + facts.size(), row);
                    facts.add(fact(time, row));
                    head = row;
                } else {
                    stage.job(time, Mode.MERGE, true, true);
                    if (!Arrays.equals(row, head)) {
                        stage.row(row == null ? Kind.ABSENT : Kind.STATED, null, row);
                    }
                    facts.add(fact(time, row));
                    head = row;
                }
                assertThat(stage.surrogateKeys()).as("seed %d", seed).doesNotHaveDuplicates();
            }
            for (int index = corrections.size() - 1; index >= 0; index--) {
                if (random.nextInt(4) == 0) {
                    stage.undoCorrection(index);
                    corrections.remove(index);
                }
            }

            Collections.shuffle(stage.observations, random);
            assertThat(stage.load())
                    .as("seed %d", seed)
                    .isEqualTo(new Oracle(facts, 2, 2, 1, 0).versions(corrections, 40));
        }
    }

    @Test
    void theOracleKnowsAHistoryWorkedByHand() {
        var facts = List.of(
                fact(1, null),
                fact(2, new String[] {"a", ValueText.UNSTATED, "x", null}),
                fact(3, new String[] {"a", "new", "y", "late"}),
                fact(4, null));
        assertThat(new Oracle(facts, 2, 2, 1, 0).versions())
                .containsExactly("2 false [a, new, y, null]", "4 true [a, new, y, null]");
    }

    /** The versions tile time, and one that still starts when it did keeps its key. */
    private static void loadKeepingKeys(Stage stage, int seed) {
        var before = new HashMap<Long, Long>();
        stage.rows.forEach(row -> before.put(row.effective(), row.surrogateKey()));
        assertThat(stage.surrogateKeys()).as("seed %d", seed).doesNotHaveDuplicates();
        long from = Times.BEGIN;
        for (TableRow row : stage.rows) {
            assertThat(row.from()).as("seed %d", seed).isEqualTo(from).isLessThan(row.to());
            assertThat(before.getOrDefault(row.effective(), row.surrogateKey()))
                    .as("seed %d", seed)
                    .isEqualTo(row.surrogateKey());
            from = row.to();
        }
        assertThat(from).isEqualTo(stage.rows.isEmpty() ? Times.BEGIN : Times.END);
    }

    private static Stage stage() {
        return new Stage(Entities.of(SCD2, SCD2, SCD1, SCD0));
    }

    private static String[] row(Random random) {
        return random.nextInt(6) == 0
                ? null
                : random.ints(4, 0, VALUES.length).mapToObj(i -> VALUES[i]).toArray(String[]::new);
    }

    private static Fact fact(long time, String[] row) {
        if (row == null) {
            return new Fact(time, null);
        }
        var values = new HashMap<Integer, Optional<String>>();
        for (int i = 0; i < row.length; i++) {
            if (!"\0".equals(row[i])) {
                values.put(i, Optional.ofNullable(row[i]));
            }
        }
        return new Fact(time, values);
    }
}
