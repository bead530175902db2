package dev.varve.fold.version;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.Origin;
import dev.varve.model.Scd;
import org.junit.jupiter.api.Test;

/** Truncates and complete snapshots delete only keys of their own table. */
class SourceTablesTest {
    private final Stage stage = new Stage(Entities.of(Scd.SCD2));

    private Stage in(long table) {
        stage.table = table;
        return stage;
    }

    @Test
    void aTruncateSparesAnotherTablesKey() {
        in(1).event(1, 1, "a");
        assertThat(in(2).truncate(2, 2).load()).containsExactly("1 false [a]");
        assertThat(in(1).truncate(2, 2).load()).containsExactly("1 false [a]", "2 true [a]");
    }

    @Test
    void aKeyThatMovedBelongsToItsNewTable() {
        in(1).event(1, 1, "a");
        in(2).event(2, 2, "a");
        assertThat(in(1).delete(3, 3).tombstone(3).truncate(4, 4).load()).containsExactly("1 false [a]");
        assertThat(in(2).truncate(5, 5).load()).containsExactly("1 false [a]", "5 true [a]");
    }

    @Test
    void aRenamedTableDeletesAKeyThatItNeverWrote() {
        in(1).event(1, 1, "a");
        assertThat(in(2).delete(2, 2).load()).containsExactly("1 false [a]", "2 true [a]");
    }

    @Test
    void aTruncateDeletesAKeyOfAnUnknownTable() {
        in(Origin.UNKNOWN_TABLE).event(1, 1, "a");
        assertThat(in(2).truncate(2, 2).load()).containsExactly("1 false [a]", "2 true [a]");
    }

    @Test
    void aSnapshotDeletesAKeyThatItLacksUntilItReturns() {
        assertThat(in(1).event(1, 1, "a").snapshot(5, 6, 10, 20).load()).containsExactly("1 false [a]", "5 true [a]");
        assertThat(stage.event(9, 9, "b").load()).containsExactly("1 false [a]", "5 true [a]", "9 false [b]");
    }

    @Test
    void aSnapshotSparesAKeyThatAnotherPartitionBringsLater() {
        in(1).event(1, 1, "a").snapshot(5, 6, 10, 20).partition = 2;
        assertThat(stage.event(6, 0, "a").load()).containsExactly("1 false [a]");
    }

    @Test
    void aSnapshotSparesAKeyThatFollowsItWithAnEarlierClock() {
        assertThat(in(1).snapshot(5, 6, 10, 20).event(4, 9, "a").load()).containsExactly("4 false [a]");
    }

    @Test
    void aSnapshotSparesTheKeyOfARejectedRead() {
        assertThat(in(1).event(1, 1, "a").rejectedRead(5).snapshot(5, 5, 2, 20).load())
                .containsExactly("1 false [a]");
    }

    @Test
    void aSnapshotSparesAnotherTablesKey() {
        in(1).event(1, 1, "a");
        assertThat(in(2).snapshot(5, 5, 10, 20).load()).containsExactly("1 false [a]");
    }
}
