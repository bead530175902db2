package dev.varve.fold.version;

import static dev.varve.model.Scd.SCD0;
import static dev.varve.model.Scd.SCD1;
import static dev.varve.model.Scd.SCD2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.memory.WindowedList;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.Entity;
import dev.varve.model.Import.Mode;
import dev.varve.model.Relationship;
import dev.varve.model.Scd;
import dev.varve.model.Settings;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Outlines and windows give the very rows that the plain fold gives, with the same surrogate keys and hashes. */
class OutlinedHistoryTest {
    private static final String[] VALUES = {"a", "a", "b", "", null, ValueText.UNSTATED};
    private static final Scd[] KINDS = {SCD2, SCD2, SCD1, SCD0};

    private static final Map<String, ParentReference.Parent> PARENTS = new HashMap<>(Map.of(
            "a", new ParentReference.Parent(new long[] {Times.BEGIN, 7, 20, 21}, new long[] {1, 2, 3, 4}),
            "b", new ParentReference.Parent(new long[] {Times.BEGIN}, new long[] {5})));

    /** The values that are withheld, as staging would hold them. */
    private final IdentityHashMap<Observation, byte[]> staging = new IdentityHashMap<>();

    @Test
    void agreesWithThePlainFoldThroughLateDataAndUndos() {
        for (int seed = 0; seed < 300; seed++) {
            var random = new Random(seed);
            var entity = Entities.of(
                    Entity.Deletes.MARK,
                    seed % 2 == 0 ? List.of() : List.of(new Relationship("parent", null, List.of("p1"), kind(random))),
                    kind(random),
                    kind(random),
                    kind(random));
            var layout = new RowLayout(entity);
            var stage = new Stage(entity);
            List<TableRow> stored = List.of();
            for (int load = 0; load < 8; load++) {
                change(stage, random);
                var timeline = timeline(layout, stage);
                var fold = new Fold(layout);
                List<TableRow> plain = rows(layout, load, fold.versions("k", timeline, stage.observations), stored);

                var tail = FoldCheckpoint.unfolded(withheld(stage.observations, random), timeline, fold);
                var history = new OutlinedHistory("k", tail, timeline, layout, Settings.DEFAULT, bytes -> {});
                List<TableRow> windowed = new ArrayList<>();
                history.forEachRow(
                        rows(
                                layout,
                                load,
                                history.versions(),
                                stored.stream().map(history::outline).toList()),
                        windowed::add);

                assertThat(text(windowed)).as("seed %d, load %d", seed, load).isEqualTo(text(plain));
                stored = plain;
            }
        }
    }

    @Test
    void aTailOfLargeValuesStaysSmall() {
        var entity = Entities.of(SCD2);
        var stage = new Stage(entity);
        for (int i = 0; i < 30; i++) {
            stage.event(i, i, "x".repeat(200_000) + i);
        }
        var layout = new RowLayout(entity);
        var tail = FoldCheckpoint.of(stage.observations, timeline(layout, stage), new Fold(layout));
        assertThat(tail.bytes()).isBetween(400_000L, 1_000_000L);
    }

    private static void change(Stage stage, Random random) {
        for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
            int time = random.nextInt(30);
            String[] row =
                    random.ints(3, 0, VALUES.length).mapToObj(i -> VALUES[i]).toArray(String[]::new);
            switch (random.nextInt(14)) {
                case 0 -> stage.delete(time, time);
                case 1 -> stage.event(time, time, row).revise(Kind.ABSENT, (String[]) null);
                case 2, 3 -> stage.file(time, row);
                case 4 -> stage.job(time, Mode.MERGE, true, true).row(Kind.STATED, null, row);
                case 5 -> stage.job(time, Mode.MERGE, false, false).row(Kind.ADOPTED, (long) time, row);
                case 6, 7 -> {
                    if (!stage.jobs.isEmpty()) {
                        stage.undo(random.nextInt(stage.jobs.size()));
                    }
                }
                case 8 -> stage.correct(time, time + 1L + random.nextInt(20), row);
                case 9 -> stage.correct(random.nextBoolean() ? Times.BEGIN : time, Times.END, row);
                default -> stage.event(time, time, row);
            }
        }
    }

    private Timeline timeline(RowLayout layout, Stage stage) {
        return new Timeline(
                layout,
                stage.jobs,
                stage.truncations,
                window -> window.stream().map(staging::get).toList());
    }

    /** They claim to be so large that a window holds only a few. */
    private List<Observation> withheld(List<Observation> observations, Random random) {
        return observations.stream()
                .map(seen -> {
                    if (seen.values() == null || random.nextInt(5) == 0) {
                        return seen;
                    }
                    var stub = new Observation(
                            seen.key(),
                            seen.batch(),
                            seen.importId(),
                            seen.kind(),
                            seen.time(),
                            seen.partition(),
                            seen.offset(),
                            seen.position(),
                            seen.lifts(),
                            seen.digest(),
                            null,
                            seen.origin(),
                            1 + random.nextInt(WindowedList.WINDOW_BYTES));
                    staging.put(stub, seen.values());
                    return stub;
                })
                .toList();
    }

    private static List<TableRow> rows(RowLayout layout, int load, List<Version> versions, List<TableRow> stored) {
        var numbers = new AtomicLong(1000L * (load + 1));
        var family = new RowBuilder(
                layout,
                Settings.DEFAULT,
                new SurrogateKeys(
                        layout, SurrogateKeys.Occasion.NEW_OBSERVATIONS, unused -> numbers.incrementAndGet()));
        var parents = family.references().stream().collect(Collectors.toMap(to -> to, to -> PARENTS));
        return family.rows(Map.of("k", versions), parents, Map.of("k", stored), bytes -> {})
                .get("k");
    }

    private static Scd kind(Random random) {
        return KINDS[random.nextInt(KINDS.length)];
    }

    private static List<String> text(List<TableRow> rows) {
        return rows.stream()
                .map(row -> Arrays.deepToString(new Object[] {
                    row.surrogateKey(),
                    row.from(),
                    row.to(),
                    row.effective(),
                    row.deleted(),
                    row.values(),
                    row.references(),
                    row.scd1Hash(),
                    row.scd2Hash()
                }))
                .toList();
    }
}
