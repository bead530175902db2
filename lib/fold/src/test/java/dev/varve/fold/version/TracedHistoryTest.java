package dev.varve.fold.version;

import static dev.varve.model.Scd.SCD0;
import static dev.varve.model.Scd.SCD1;
import static dev.varve.model.Scd.SCD2;
import static dev.varve.model.value.ValueText.UNSTATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.Import.Mode;
import dev.varve.model.Scd;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each value is credited to a statement that gave it, and no change of a value goes unreported. */
class TracedHistoryTest {
    private static final int SEEDS = 3000;
    private static final String[] VALUES = {"a", "a", "b", "", null, UNSTATED, UNSTATED, UNSTATED};
    private static final List<List<Scd>> ENTITIES =
            List.of(List.of(SCD2, SCD2, SCD1, SCD0), List.of(SCD1, SCD1, SCD0, SCD0));

    @Test
    void aHistoryWorkedByHand() {
        Stage stage = new Stage(Entities.of(SCD2, SCD2, SCD1, SCD0))
                .file(1, "Oslo", UNSTATED, "Ann", "web")
                .file(2, "Oslo", "555", "Ann", "shop")
                .file(3, "Rome", "555", "Anna", "shop")
                .file(4, "Rome", UNSTATED, "Anne", UNSTATED)
                .file(5, "Bern", "556", "Nan", "shop")
                .undo(4);

        TracedHistory traced = trace(stage);

        assertThat(traced.versions())
                .extracting(version -> Stream.of(version.credits())
                        .filter(Objects::nonNull)
                        .map(credit -> credit.statement().time())
                        .toList())
                .containsExactly(List.of(1L, 2L, 4L, 1L), List.of(3L, 2L, 4L, 1L));
        assertThat(traced.amendments())
                .extracting(amendment -> describe(stage, amendment))
                .containsExactly("2 p2: unstated -> 555", "3 p3: Ann -> Anna", "4 p3: Anna -> Anne");
    }

    @Test
    void creditsAndAmendmentsAgreeWithWhatWasStated() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            List<Scd> scds = ENTITIES.get(seed % 3 / 2);
            Stage stage = stage(random, scds);
            List<Statement> statements =
                    new Timeline(stage.layout, stage.jobs, stage.truncations).of(stage.observations);
            List<Version> versions = new Fold(stage.layout).versions("k", statements, List.of());
            TracedHistory traced = trace(stage);

            assertThat(traced.versions().stream().map(version -> version.from()).toList())
                    .as("seed %d", seed)
                    .isEqualTo(versions.stream().map(Version::from).toList());
            List<String> amendments = new ArrayList<>();
            for (int slot = 1; slot <= scds.size(); slot++) {
                NavigableMap<Long, Statement> news = news(statements, slot);
                Scd scd = scds.get(slot - 1);
                for (int i = 0; i < versions.size(); i++) {
                    Map.Entry<Long, Statement> giver = switch (scd) {
                        case SCD0 -> news.firstEntry();
                        case SCD1 -> news.lastEntry();
                        case SCD2 -> news.lowerEntry(versions.get(i).to());
                    };
                    TracedHistory.Credit credit = traced.versions().get(i).credits()[slot];
                    String value = versions.get(i).values()[slot];
                    assertThat(credit == null ? null : place(credit.statement()))
                            .as("seed %d, version %d, slot %d", seed, i, slot)
                            .isEqualTo(giver == null ? null : place(giver.getValue()));
                    assertThat(credit == null ? null : stated(stage, credit.statement(), slot))
                            .as("seed %d", seed)
                            .isEqualTo(value);
                    assertThat(credit == null || (credit.isFor(value) && !credit.isFor("other")))
                            .isTrue();
                }
                amendments.addAll(changesInPlace(news, slot, scd, versions));
            }
            assertThat(traced.amendments())
                    .as("seed %d", seed)
                    .isSortedAccordingTo((one, other) ->
                            Long.compare(one.after().time(), other.after().time()))
                    .extracting(amendment -> describe(stage, amendment))
                    .containsExactlyInAnyOrderElementsOf(amendments);
        }
    }

    /** By time, each instant's last statement of the slot, unless it repeats the one before. */
    private static NavigableMap<Long, Statement> news(List<Statement> statements, int slot) {
        NavigableMap<Long, Statement> all = new TreeMap<>();
        statements.stream()
                .filter(statement ->
                        !statement.deletes() && ValueText.stated(statement.values()[slot]))
                .forEach(statement -> all.put(statement.time(), statement));
        NavigableMap<Long, Statement> news = new TreeMap<>();
        all.forEach((time, statement) -> {
            if (news.isEmpty()
                    || !Objects.equals(
                            news.lastEntry().getValue().values()[slot],
                            statement.values()[slot])) {
                news.put(time, statement);
            }
        });
        return news;
    }

    private static List<String> changesInPlace(
            NavigableMap<Long, Statement> news, int slot, Scd scd, List<Version> versions) {
        List<String> changes = new ArrayList<>();
        news.forEach((time, statement) -> {
            Map.Entry<Long, Statement> before = news.lowerEntry(time);
            String value = statement.values()[slot];
            boolean fills =
                    before == null && value != null && time > versions.get(0).started();
            boolean inPlace = switch (scd) {
                case SCD0 -> fills;
                case SCD1 -> fills || before != null;
                case SCD2 -> fills && versions.stream().noneMatch(version -> version.from() == time);
            };
            if (inPlace) {
                changes.add(describe(
                        time,
                        slot,
                        before == null ? "unstated" : before.getValue().values()[slot],
                        value));
            }
        });
        return changes;
    }

    /** Events, deletes, adopted rows and files of every kind, from three imports and in no order of time. */
    private static Stage stage(Random random, List<Scd> scds) {
        Stage stage = new Stage(Entities.of(scds.toArray(Scd[]::new)));
        Map<Integer, String[]> chainHeads = new HashMap<>();
        for (int i = random.nextInt(14); i >= 0; i--) {
            long time = 1L + random.nextInt(8);
            int importId = 1 + random.nextInt(3);
            String[] row = random.ints(scds.size(), 0, VALUES.length)
                    .mapToObj(index -> VALUES[index])
                    .toArray(String[]::new);
            stage.by(importId);
            switch (random.nextInt(8)) {
                case 0, 1 -> stage.event(time, random.nextInt(20), row);
                case 2 -> stage.delete(time, random.nextInt(20));
                case 3 -> stage.job(time, Mode.MERGE, false, false).row(Kind.ADOPTED, time, row);
                case 4 ->
                    stage.job(
                                    time,
                                    List.of(Mode.INSERT, Mode.UPDATE, Mode.MERGE)
                                            .get(random.nextInt(3)),
                                    false,
                                    false)
                            .row(Kind.STATED, random.nextBoolean() ? null : 1L + random.nextInt(8), row);
                default -> {
                    String[] head = chainHeads.get(importId);
                    String[] listed = random.nextBoolean() ? head : random.nextInt(4) == 0 ? null : row;
                    stage.job(time, Mode.MERGE, random.nextBoolean(), true);
                    if (!Arrays.equals(listed, head)) {
                        stage.row(listed == null ? Kind.ABSENT : Kind.STATED, null, listed);
                    }
                    chainHeads.put(importId, listed);
                }
            }
            if (!stage.jobs.isEmpty() && random.nextInt(8) == 0) {
                stage.undo(random.nextInt(stage.jobs.size()));
            }
        }
        return stage;
    }

    private static TracedHistory trace(Stage stage) {
        Timeline timeline = new Timeline(stage.layout, stage.jobs, stage.truncations);
        return TracedHistory.of(stage.layout, "k", timeline, timeline.inOrder(stage.observations), bytes -> {});
    }

    private static String place(Statement statement) {
        return statement.time() + " " + statement.job() + " "
                + statement.observation().offset();
    }

    /** The value in the staged row itself. */
    private static String stated(Stage stage, Statement statement, int slot) {
        return new RowCodec(stage.layout).decode(statement.observation().values(), statement.importId())[slot];
    }

    private static String describe(Stage stage, TracedHistory.Amendment amendment) {
        int slot = amendment.slot();
        return describe(
                amendment.after().time(),
                slot,
                amendment.before() == null ? "unstated" : stated(stage, amendment.before(), slot),
                stated(stage, amendment.after(), slot));
    }

    private static String describe(long time, int slot, String before, String after) {
        return time + " p" + slot + ": " + before + " -> " + after;
    }
}
