package dev.varve.fold.version;

import static dev.varve.model.Scd.SCD0;
import static dev.varve.model.Scd.SCD1;
import static dev.varve.model.Scd.SCD2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.Import.Mode;
import dev.varve.model.value.ValueText;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever a tail takes an event, its versions are the last of those that the whole history gives. */
class FoldCheckpointTest {
    private static final String[] VALUES = {"a", "a", "b", null, ValueText.UNSTATED};

    @Test
    void agreesWithTheWholeFoldOnDisorderedStreams() {
        int continued = 0;
        int refused = 0;
        for (int seed = 0; seed < 300; seed++) {
            var random = new Random(seed);
            var entity = seed % 5 == 0 ? Entities.of(SCD1, SCD1, SCD1, SCD0) : Entities.of(SCD2, SCD2, SCD1, SCD0);
            var stage = new Stage(entity);
            stage.undated = seed % 7 == 0;
            stage.table = seed % 2;
            if (random.nextBoolean()) {
                stage.importId = 2;
                stage.job(random.nextInt(40), random.nextBoolean() ? Mode.MERGE : Mode.UPDATE, false, false)
                        .row(Kind.STATED, random.nextBoolean() ? null : (long) random.nextInt(60), row(random));
                stage.importId = 1;
            }
            if (random.nextInt(4) == 0) {
                stage.event(1, 1, row(random)).truncate(random.nextInt(30), random.nextInt(30));
            }
            if (random.nextInt(4) == 0) {
                stage.snapshot(random.nextInt(30), 30L + random.nextInt(9), 1, 2);
            }
            for (int corrections = seed % 11 < 4 ? 2 : 0; corrections > 0; corrections--) {
                int from = random.nextInt(100);
                stage.correct(from, from + 1L + random.nextInt(60), row(random));
            }
            var fold = new Fold(new RowLayout(entity));
            var timeline = new Timeline(new RowLayout(entity), stage.jobs, stage.truncations);
            var tail = FoldCheckpoint.of(stage.observations, timeline, fold);
            for (int now = 2; now < 150; ) {
                int before = stage.observations.size();
                for (int events = 1 + random.nextInt(4); events > 0; events--) {
                    if (seed % 4 == 3 && random.nextInt(40) == 0) {
                        stage.table = 1L + random.nextInt(2);
                    }
                    if (seed % 3 == 2) {
                        addDated(stage, now++, random);
                    } else {
                        add(stage, now++, random);
                    }
                }
                var longer = tail.with(stage.observations.subList(before, stage.observations.size()), timeline, fold);
                continued += longer.isPresent() ? 1 : 0;
                refused += longer.isPresent() ? 0 : 1;
                tail = longer.orElseGet(() -> FoldCheckpoint.of(stage.observations, timeline, fold));

                var whole = text(fold.versions("k", timeline, stage.observations));
                var last = text(tail.versions("k", timeline, fold));
                assertThat(last.isEmpty()).as("seed %d", seed).isEqualTo(whole.isEmpty());
                // A load uses the checkpoint only if a stored row starts where its versions do.
                if (!last.isEmpty()
                        && whole.stream().noneMatch(one -> start(one).equals(start(last.get(0))))) {
                    assertThat(timeline.corrections(stage.observations))
                            .as("seed %d", seed)
                            .isNotEmpty();
                    tail = FoldCheckpoint.of(stage.observations, timeline, fold);
                    continue;
                }
                assertThat(whole.subList(whole.size() - last.size(), whole.size()))
                        .as("seed %d", seed)
                        .isEqualTo(last);
                tail = tail.shortened(timeline, fold);
            }
        }
        assertThat(continued).isGreaterThan(refused / 3);
        assertThat(refused).isPositive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void staysShortWhileEventsComeInOrder(boolean datedByColumn) {
        var entity = Entities.of(SCD2);
        var stage = new Stage(entity);
        var fold = new Fold(new RowLayout(entity));
        var timeline = new Timeline(new RowLayout(entity), List.of(), List.of());
        var tail = FoldCheckpoint.of(List.of(), timeline, fold);
        for (int i = 0; i < 1000; i++) {
            stage.table = 1;
            if (datedByColumn) {
                stage.dated(2, i / 3, 5000 + i / 7, i, "v" + i);
            } else {
                stage.event(i / 3, i, "v" + i);
            }
            tail = tail.with(stage.observations.subList(i, i + 1), timeline, fold)
                    .orElseThrow()
                    .shortened(timeline, fold);
        }
        assertThat(tail.versions("k", timeline, fold)).hasSizeLessThan(10);
    }

    @Test
    void isNotUsedWhileAValueThatIsFilledInMayJoinItsVersionToACorrectedOne() {
        var stage = new Stage(Entities.of(SCD2, SCD2))
                .event(1, 1, "a")
                .event(5, 5, "b")
                .correct(3, 5, "b", "x");
        for (int time = 6; time < 40; time++) {
            stage.event(time, time, "b");
        }
        var fold = new Fold(stage.layout);
        var timeline = new Timeline(stage.layout, List.of(), List.of());
        var checkpoint = FoldCheckpoint.of(stage.observations, timeline, fold);
        int before = stage.observations.size();

        stage.event(40, 40, "b", "x");

        assertThat(stage.load()).containsExactly("1 false [a, null]", "3 false [b, x]");
        assertThat(checkpoint.with(stage.observations.subList(before, before + 1), timeline, fold))
                .isEmpty();
    }

    private static String start(String version) {
        return version.substring(0, version.indexOf(' '));
    }

    private static void add(Stage stage, int now, Random random) {
        stage.partition = random.nextInt(10) == 0 ? 2 : 1;
        int past = random.nextInt(now);
        switch (random.nextInt(60)) {
            case 0 -> stage.tombstone(now + random.nextInt(9) - 4);
            case 1 -> stage.delete(now, now).tombstone(now + 1);
            case 2, 3 -> stage.delete(now, now);
            case 4 -> stage.event(past, past, row(random));
            case 5 -> stage.event(now - random.nextInt(30), now, row(random));
            case 6 -> stage.event(now, past, "a", "a", "a", "a");
            case 7 -> stage.event(now, now, "a", "a", "a", "a");
            case 8 -> stage.event(now + random.nextInt(9), now, row(random));
            case 9 ->
                stage.event(now, now, row(random))
                        .revise(random.nextBoolean() ? Kind.ABSENT : Kind.STATED, row(random));
            case 10, 11, 12, 13 -> stage.event(now - 1, now, row(random));
            default -> stage.event(now, now, row(random));
        }
    }

    /** Events under a {@code time} column, of two source rows. */
    private static void addDated(Stage stage, int now, Random random) {
        stage.partition = random.nextInt(10) == 0 ? 2 : 1;
        long row = 2L + random.nextInt(2);
        int past = random.nextInt(now);
        switch (random.nextInt(40)) {
            case 0 -> stage.dated(row, past, now, now, row(random));
            case 1 -> stage.dated(row, now + random.nextInt(60), now, now, row(random));
            case 2 -> stage.dated(row, now, past, past, row(random));
            case 3 -> stage.dated(row, now, past, now, row(random));
            case 4 -> stage.dated(row, now, now, now, (String[]) null);
            default -> stage.dated(row, now, now / 3, now, row(random));
        }
    }

    private static String[] row(Random random) {
        return random.ints(4, 0, VALUES.length).mapToObj(i -> VALUES[i]).toArray(String[]::new);
    }

    private static List<String> text(List<Version> versions) {
        return versions.stream()
                .map(v -> v.from() + " " + v.to() + " " + v.started() + " " + v.deleted() + " "
                        + Arrays.toString(v.values()))
                .toList();
    }
}
