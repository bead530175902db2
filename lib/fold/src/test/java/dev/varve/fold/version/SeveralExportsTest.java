package dev.varve.fold.version;

import static dev.varve.fold.observation.Observation.Kind.KEPT;
import static dev.varve.fold.observation.Observation.Kind.STATED;
import static dev.varve.model.Import.Mode.INSERT;
import static dev.varve.model.Import.Mode.MERGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.timeline.Timeline;
import dev.varve.model.Scd;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A key that the full exports of several imports have. */
class SeveralExportsTest {
    private static final int CRM = 1;
    private static final int ERP = 2;
    private static final int OTHER = 3;

    private final Stage stage = new Stage(Entities.of(Scd.SCD2));

    @Test
    void itLivesUntilTheLastExportDropsIt() {
        assertThat(droppedByErpAt3().load()).containsExactly("1 false [a]");
        assertThat(stage.by(CRM).export(4).load()).containsExactly("1 false [a]", "4 true [a]");
        assertThat(stage.undo(0).load()).containsExactly("2 false [a]", "3 true [a]");
    }

    @Test
    void aRejectedRowListsItWhicheverFileOfThatInstantCameFirst() {
        stage.by(ERP).export(1, "a").export(3);
        stage.by(CRM).job(3, MERGE, true, false).row(KEPT, null).export(5);
        assertThat(stage.load()).containsExactly("1 false [a]", "5 true [a]");
    }

    @Test
    void aFileWithoutClearAndAStreamListNothing() {
        stage.by(CRM).file(1, "a").by(OTHER).event(1, 1, "a");
        assertThat(stage.by(ERP).export(2, "a").export(3).load()).containsExactly("1 false [a]", "3 true [a]");
    }

    @Test
    void aStreamsDeleteAndTruncateCountAllTheSame() {
        droppedByErpAt3().by(OTHER).delete(4, 1).event(5, 2, "a").truncate(6, 3);
        assertThat(stage.load()).containsExactly("1 false [a]", "4 true [a]", "5 false [a]", "6 true [a]");
    }

    @Test
    void anInsertSeesItAlive() {
        droppedByErpAt3().by(OTHER).job(4, INSERT, false, false).row(STATED, null, "b");
        assertThat(stage.load()).containsExactly("1 false [a]");
    }

    @Test
    void anExportBringsItBackWhateverItsRowsTime() {
        stage.by(ERP).export(1, "a").export(3);
        stage.by(CRM).job(4, MERGE, true, false).row(STATED, 2L, "a");
        assertThat(stage.load()).containsExactly("1 false [a]", "3 true [a]", "4 false [a]");
    }

    @Test
    void itIsDeletedWhenTheLastImportThatListsItIsRemoved() {
        droppedByErpAt3().by(CRM).export(4, "a").removeImport(CRM, 6);
        assertThat(stage.by(ERP).export(8).load()).containsExactly("1 false [a]", "6 true [a]");
        assertThat(stage.by(OTHER).export(5, "a").load()).containsExactly("1 false [a]");
    }

    @Test
    void aRemovalAloneDeletesNothing() {
        stage.by(CRM).export(1, "a").by(ERP).export(2).removeImport(CRM, 3);
        assertThat(stage.load()).containsExactly("1 false [a]");
        assertThat(stage.export(4, "a").export(5).load()).containsExactly("1 false [a]", "5 true [a]");
    }

    @Test
    void aRemovalSparesItWhereAStreamHasBroughtItSince() {
        droppedByErpAt3().by(OTHER).event(4, 1, "a").removeImport(CRM, 6);
        assertThat(stage.load()).containsExactly("1 false [a]");
    }

    @Test
    void aTailIsNotContinuedBeforeARemoval() {
        droppedByErpAt3().removeImport(CRM, 6);
        var timeline = new Timeline(stage.layout, stage.jobs, List.of());
        FoldCheckpoint tail = FoldCheckpoint.of(stage.observations, timeline, new Fold(stage.layout));
        stage.observations.clear();
        assertThat(tail.with(stage.by(OTHER).event(4, 1, "a").observations, timeline, new Fold(stage.layout)))
                .isEmpty();
    }

    @Test
    void anImportThatTheFirstReleaseRemovedListsNothing() {
        stage.by(77).export(1, "a").by(ERP).export(2, "a").export(3);
        assertThat(stage.load()).containsExactly("1 false [a]", "3 true [a]");
    }

    @Test
    void theFirstReleasesDeletesStayAndItsFilesListForLaterOnes() {
        stage.ignoresListings = true;
        stage.by(CRM).export(1, "a").by(ERP).export(2, "a").export(4).export(5, "a");
        List<Long> stored = stage.surrogateKeys();
        stage.ignoresListings = false;
        assertThat(stage.export(3).export(6).load()).containsExactly("1 false [a]", "4 true [a]", "5 false [a]");
        assertThat(stage.surrogateKeys()).isEqualTo(stored);
    }

    private Stage droppedByErpAt3() {
        return stage.by(CRM).export(1, "a").by(ERP).export(2, "a").export(3);
    }
}
