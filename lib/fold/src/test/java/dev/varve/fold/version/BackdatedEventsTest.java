package dev.varve.fold.version;

import static dev.varve.model.Scd.SCD0;
import static dev.varve.model.Scd.SCD1;
import static dev.varve.model.Scd.SCD2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.version.Oracle.Fact;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Under a {@code time} column, an event takes back those of its source row that are earlier in the log and later by date. */
class BackdatedEventsTest {
    private static final long ROW = 10;
    private static final long OTHER_ROW = 11;
    private static final String[] DELETE = null;

    private final Stage stage = new Stage(Entities.of(SCD2, SCD2));

    @Test
    void agreesWithTheRuleByBruteForceInAnyOrderOfArrival() {
        record Logged(int position, long row, long date, String value) {}
        for (int seed = 0; seed < 2000; seed++) {
            var random = new Random(seed);
            var log = new ArrayList<Logged>();
            var arrival = new ArrayList<Logged>();
            for (int position = 0, count = 1 + random.nextInt(10); position < count; position++) {
                String value = random.nextInt(6) == 0 ? null : "v" + random.nextInt(4);
                log.add(new Logged(position, ROW + random.nextInt(2), random.nextInt(8), value));
                arrival.addAll(Collections.nCopies(1 + random.nextInt(2), log.get(position)));
            }
            Collections.shuffle(arrival, random);
            var shuffled = new Stage(Entities.of(SCD2, SCD1, SCD0));
            int perInstant = 1 + random.nextInt(3);
            for (Logged event : arrival) {
                shuffled.partition = 1 + random.nextInt(2);
                String value = event.value();
                shuffled.dated(
                        event.row(),
                        event.date(),
                        100 + event.position() / perInstant,
                        event.position(),
                        value == null ? DELETE : new String[] {value, value, value});
            }

            List<Fact> facts = log.stream()
                    .filter(event -> log.stream()
                            .noneMatch(later -> later.row() == event.row()
                                    && later.position() > event.position()
                                    && later.date() < event.date()))
                    .map(event -> {
                        Optional<String> value = Optional.ofNullable(event.value());
                        return new Fact(event.date(), value.isEmpty() ? null : Map.of(0, value, 1, value, 2, value));
                    })
                    .toList();
            assertThat(shuffled.load()).as("seed %d", seed).isEqualTo(new Oracle(facts, 2, 1, 0).versions());
        }
    }

    @Test
    void aCorrectedDateTakesTheLaterOneBack() {
        stage.dated(ROW, 1, 101, 1, "basic", "x")
                .dated(ROW, 6, 102, 2, "pro", "x")
                .dated(ROW, 3, 103, 3, "max", "x");
        assertThat(stage.load()).containsExactly("1 false [basic, x]", "3 false [max, x]");
    }

    @Test
    void rowsOfAHistoryTableLeaveEachOtherAlone() {
        stage.dated(ROW, 6, 101, 1, "pro", "x").dated(OTHER_ROW, 3, 102, 2, "max", "x");
        assertThat(stage.load()).containsExactly("3 false [max, x]", "6 false [pro, x]");
    }

    @Test
    void aValueThatTheCorrectionLeavesOutComesFromWhatItTakesBack() {
        stage.dated(ROW, 1, 101, 1, "basic", "short").dated(ROW, 6, 102, 2, "pro", "long");
        stage.dated(ROW, 3, 103, 3, "max", ValueText.UNSTATED);
        assertThat(stage.load()).containsExactly("1 false [basic, short]", "3 false [max, long]");
    }

    @Test
    void aRowThatReturnsWithAnOldDateIsAliveDespiteItsTombstone() {
        stage.dated(ROW, 1, 101, 1, "a", "x").dated(ROW, 102, 102, 2, DELETE).tombstone(102);
        assertThat(stage.dated(ROW, 3, 103, 3, "b", "x").load()).containsExactly("1 false [a, x]", "3 false [b, x]");
    }

    @Test
    void aTombstoneAloneStillDeletesAfterACorrection() {
        stage.dated(ROW, 900, 101, 1, "a", "x").dated(ROW, 3, 102, 2, "b", "x").tombstone(103);
        assertThat(stage.load()).containsExactly("3 false [b, x]", "103 true [b, x]");
    }

    @Test
    void aTruncateTakesBackTheFutureAndIsTakenBackByAReload() {
        stage.dated(ROW, 1, 101, 1, "a", "x").dated(ROW, 900, 102, 2, "b", "x").datedTruncate(103, 3);
        assertThat(stage.load()).containsExactly("1 false [a, x]", "103 true [a, x]");
        assertThat(stage.dated(OTHER_ROW, 1, 104, 4, "a", "x").load()).containsExactly("1 false [a, x]");
    }

    @Test
    void aLaterSnapshotOrServerIsLaterInTheLogDespiteItsLowPosition() {
        stage.dated(ROW, 3, 101, 500, "a", "x").dated(ROW, 6, 102, 0, "b", "x");
        assertThat(stage.load()).containsExactly("3 false [a, x]", "6 false [b, x]");
        assertThat(stage.dated(ROW, 3, 103, 0, "c", "x").load()).containsExactly("3 false [c, x]");
    }

    @Test
    void eventsWithoutAnOriginOrAPositionAreNotTakenBack() {
        stage.add(Kind.STATED, 6, Stage.position(1), null, new String[] {"a", "x"});
        stage.add(Kind.STATED, 7, null, new Origin(0, 102, Origin.NO_ROW, Origin.NO_ROW), new String[] {"b", "x"});
        stage.dated(ROW, 3, 103, 3, "c", "x");
        assertThat(stage.load()).containsExactly("3 false [c, x]", "6 false [a, x]", "7 false [b, x]");
    }

    @Test
    void aChangedPrimaryKeyTakesBackTheDeleteOfTheOldOne() {
        stage.dated(ROW, 1, 101, 1, "a", "x").dated(ROW, 102, 102, 2, DELETE);
        stage.partition = 2;
        stage.add(Kind.STATED, 1, Stage.position(2), new Origin(0, 102, OTHER_ROW, ROW), new String[] {"a", "x"});
        assertThat(stage.load()).containsExactly("1 false [a, x]");
    }
}
