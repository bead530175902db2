package dev.varve.fold.version;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.timeline.HighWaterMark;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.Import.Mode;
import dev.varve.model.Scd;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A key whose row fails its import's {@code where}. */
class FilterMarksTest {
    private static final int CRM = 1;
    private static final int ERP = 2;

    private final Stage stage = new Stage(Entities.of(Scd.SCD2));

    @Test
    void itIsDeletedOnceAndOnlyIfItsImportHoldsIt() {
        assertThat(failingFile(3, Mode.MERGE).load()).isEmpty();
        assertThat(stage.by(ERP).file(1, "a").load()).containsExactly("1 false [a]");

        stage.by(CRM).file(2, "a").by(ERP).file(4, "a").by(CRM);
        assertThat(failingFile(5, Mode.MERGE).load()).containsExactly("1 false [a]", "3 true [a]", "4 false [a]");
        assertThat(stage.undo(0).undo(4).load()).containsExactly("1 false [a]");
    }

    @Test
    void anUpdateDeletesItAndAnInsertDoesNot() {
        stage.file(1, "a");
        failingFile(2, Mode.INSERT);

        assertThat(failingFile(3, Mode.UPDATE).load()).containsExactly("1 false [a]", "3 true [a]");
    }

    @Test
    void anExportThatFiltersItDoesNotListIt() {
        stage.by(CRM).export(1, "a").by(ERP).export(1, "a");
        stage.by(CRM).job(2, Mode.MERGE, true, true).row(Kind.FILTERED, null);

        assertThat(stage.load()).containsExactly("1 false [a]");
        assertThat(stage.by(ERP).export(3).load()).containsExactly("1 false [a]", "3 true [a]");
    }

    @Test
    void itStaysWhileTheOnlyImportWithExportsListsIt() {
        stage.by(ERP).export(1, "a").by(CRM).file(2, "a");

        assertThat(failingFile(3, Mode.MERGE).load()).containsExactly("1 false [a]");
        assertThat(stage.by(ERP).export(4).load()).containsExactly("1 false [a]", "4 true [a]");
    }

    @Test
    void aChainedExportThatRepeatsTheMarkDeletesWhatCameBetween() {
        stage.job(1, Mode.MERGE, false, true).row(Kind.FILTERED, null);
        stage.file(2, "a").job(3, Mode.MERGE, false, true);

        assertThat(stage.load()).containsExactly("2 false [a]", "3 true [a]");
    }

    @Test
    void aDatedExportDoesNotBringItBackAndAPassingRowOfTheSameTimeWins() {
        stage.job(9, Mode.MERGE, true, false)
                .row(Kind.STATED, 1L, "a")
                .row(Kind.STATED, 2L, "b")
                .row(Kind.FILTERED, 2L)
                .row(Kind.FILTERED, 3L);

        assertThat(stage.load()).containsExactly("1 false [a]", "2 false [b]", "3 true [b]");
    }

    @Test
    void aRowWithoutADateYieldsToALaterFileThatDatesTheKey() {
        stage.job(2, Mode.MERGE, false, false).row(Kind.STATED, 1L, "a");
        assertThat(failingFile(5, Mode.MERGE).load()).containsExactly("1 false [a]", "5 true [a]");

        stage.job(6, Mode.MERGE, false, false).row(Kind.STATED, 4L, "b");
        assertThat(stage.load()).containsExactly("1 false [a]", "4 false [b]");
    }

    @Test
    void theSourcesDeleteOfAFilteredRowSparesAnotherImportsKey() {
        stage.by(ERP).file(1, "a").by(CRM);
        failingEvent(2).delete(3, 3).tombstone(3);

        assertThat(stage.load()).containsExactly("1 false [a]");
        assertThat(stage.event(4, 4, "a").delete(5, 5).load()).containsExactly("1 false [a]", "5 true [a]");
    }

    @Test
    void aResyncStillDeletesAStrayKeyWhoseRowIsFiltered() {
        stage.by(ERP).file(1, "a").by(CRM);
        failingEvent(2).job(3, Mode.MERGE, false, false).row(Kind.DELETED, 3L);

        assertThat(stage.load()).containsExactly("1 false [a]", "3 true [a]");
    }

    @Test
    void itMovesBetweenTwoImportsWithoutADelete() {
        stage.by(CRM).event(1, 1, "a").by(ERP).event(2, 2, "b").by(CRM);
        failingEvent(2).event(3, 3, "c").by(ERP);

        assertThat(failingEvent(3).load()).containsExactly("1 false [a]", "2 false [b]", "3 false [c]");
    }

    @Test
    void aCheckpointLeavesItAndALaterDeleteToTheWholeFold() {
        Timeline timeline = new Timeline(stage.layout, List.of(), List.of());
        failingEvent(1).delete(2, 2).event(3, 3, "a");
        HighWaterMark after = timeline.highWaterMark().after(stage.observations.subList(0, 1));

        assertThat(timeline.highWaterMark().precedes(stage.observations.get(0))).isFalse();
        assertThat(stage.observations.subList(1, 3)).map(after::precedes).containsExactly(false, true);
    }

    private Stage failingFile(long time, Mode mode) {
        return stage.job(time, mode, false, false).row(Kind.FILTERED, null);
    }

    private Stage failingEvent(long time) {
        return stage.add(Kind.FILTERED, time, Stage.position(time), null, null);
    }
}
