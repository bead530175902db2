package dev.varve.fold.version;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.model.Import.Mode;
import dev.varve.model.Scd;
import org.junit.jupiter.api.Test;

class EventOrderTest {
    private final Stage stage = new Stage(Entities.of(Scd.SCD2));

    @Test
    void aClockThatStepsBackIsLifted() {
        stage.event(1, 5, "a").event(9, 10, "b").event(7, 11, "c");
        assertThat(stage.load()).containsExactly("1 false [a]", "9 false [c]");
    }

    @Test
    void aLowerPositionCountsByItsTime() {
        stage.event(5, 900, "old server").event(2, 800, "late").event(8, 10, "new server");
        assertThat(stage.load()).containsExactly("2 false [late]", "5 false [old server]", "8 false [new server]");
    }

    @Test
    void ofEventsAtOnePositionAReplayedFirstDoesNotWin() {
        stage.event(1, 5, "a").event(1, 5, "b").event(1, 5, "a");
        assertThat(stage.load()).containsExactly("1 false [b]");
    }

    @Test
    void aReplayIsKnownWhateverItsEnvelopesTime() {
        stage.undated = true;
        stage.event(1, 1, "a").event(2, 2, "b").event(3, 1, "a");
        assertThat(stage.load()).containsExactly("1 false [a]", "2 false [b]");
    }

    @Test
    void aTombstoneAfterItsDeleteIsIgnoredAlsoInAReplay() {
        stage.event(1, 1, "a")
                .delete(2, 2)
                .tombstone(99)
                .event(3, 3, "b")
                .delete(2, 2)
                .tombstone(99);
        assertThat(stage.load()).containsExactly("1 false [a]", "2 true [a]", "3 false [b]");
    }

    @Test
    void aTombstoneAloneStaysBetweenItsNeighbours() {
        stage.event(5, 1, "a").event(6, 2, "b").tombstone(2);
        assertThat(stage.load()).containsExactly("5 false [a]", "6 true [b]");
        stage.event(7, 3, "c").tombstone(99).event(8, 4, "d");
        assertThat(stage.load()).containsExactly("5 false [a]", "6 true [b]", "7 false [c]", "8 false [d]");
    }

    @Test
    void aReplayedTombstoneDeletesNothing() {
        stage.event(1, 1, "a").tombstone(2).event(3, 3, "b");
        stage.event(1, 1, "a").tombstone(50).event(3, 3, "b").tombstone(60).event(3, 3, "b");
        assertThat(stage.load()).containsExactly("1 false [a]", "2 true [a]", "3 false [b]");
    }

    @Test
    void aChangedPrimaryKeyKeepsItsBusinessKeyInEitherPartition() {
        stage.partition = 2;
        stage.event(1, 1, "a").delete(2, 2);
        stage.partition = 1;
        stage.event(2, 2, "a");
        assertThat(stage.load()).containsExactly("1 false [a]");
    }

    @Test
    void aTruncateDeletesOnlyWhatItsImportHolds() {
        stage.truncate(2, 20).event(1, 10, "a").event(3, 30, "b");
        stage.importId = 2;
        stage.partition = 2;
        stage.truncate(4, 40);
        assertThat(stage.load()).containsExactly("1 false [a]", "2 true [a]", "3 false [b]");
    }

    @Test
    void aTruncateDeletesAKeyThatAJobBroughtForItsImport() {
        stage.job(1, Mode.MERGE, false, false).row(Kind.STATED, 1L, "a");
        assertThat(stage.truncate(2, 20).load()).containsExactly("1 false [a]", "2 true [a]");
    }

    @Test
    void aLaterBatchRevisesAnEvent() {
        stage.event(1, 1, "a").event(2, 2, "wrong").revise(Kind.STATED, "b");
        assertThat(stage.load()).containsExactly("1 false [a]", "2 false [b]");
        assertThat(stage.revise(Kind.ABSENT).load()).containsExactly("1 false [a]");
    }
}
