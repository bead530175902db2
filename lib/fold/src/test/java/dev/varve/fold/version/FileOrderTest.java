package dev.varve.fold.version;

import static dev.varve.fold.observation.Observation.Kind.ADOPTED;
import static dev.varve.fold.observation.Observation.Kind.KEPT;
import static dev.varve.fold.observation.Observation.Kind.STATED;
import static dev.varve.model.Import.Mode.INSERT;
import static dev.varve.model.Import.Mode.MERGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.Entity;
import dev.varve.model.Scd;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileOrderTest {
    private final Stage stage = new Stage(Entities.of(Scd.SCD2));

    @Test
    void aLateFileSplitsAndMovesVersionsWhichKeepTheirKeys() {
        stage.file(1, "Oslo").file(9, "Oslo").file(20, "Rome").load();
        assertThat(stage.file(5, "Bodø").surrogateKeys()).containsExactly(1L, 3L, 4L, 2L);
        assertThat(stage.file(15, "Rome").surrogateKeys()).containsExactly(1L, 3L, 4L, 2L);
        assertThat(stage.file(0, "Graz").surrogateKeys()).containsExactly(5L, 1L, 3L, 4L, 2L);
        assertThat(stage.undo(5).undo(3).surrogateKeys()).containsExactly(1L, 2L);
    }

    @Test
    void aKeyThatMovedToAnotherImportIsNotClearedAgain() {
        stage.file(1, "north").job(2, MERGE, true, false).job(4, MERGE, true, false);
        stage.importId = 2;
        assertThat(stage.file(3, "south").load())
                .containsExactly("1 false [north]", "2 true [north]", "3 false [south]");
    }

    @Test
    void aRejectedRowIsNoDelete() {
        assertThat(stage.file(1, "a").job(2, MERGE, true, false).row(KEPT, null).load())
                .containsExactly("1 false [a]");
    }

    @Test
    void aKeyIsBackWhenAnExportHoldsItWhateverItsRowsTime() {
        stage.job(10, MERGE, true, false).row(STATED, 1L, "a").job(20, MERGE, true, false);
        stage.job(30, MERGE, true, false).row(STATED, 1L, "a");
        assertThat(stage.load()).containsExactly("1 false [a]", "20 true [a]", "30 false [a]");
    }

    @Test
    void theModeOfDatedRowsIsJudgedAtTheJobsTime() {
        stage.job(10, INSERT, false, false).row(STATED, 1L, "a").row(STATED, 2L, "b");
        stage.job(20, INSERT, false, false).row(STATED, 0L, "c");
        assertThat(stage.load()).containsExactly("1 false [a]", "2 false [b]");
    }

    @Test
    void adoptedRowsStayVersionsWithTheirKeys() {
        stage.job(10, MERGE, false, false).row(ADOPTED, 1L, "a").row(ADOPTED, 2L, "a");
        assertThat(stage.load()).containsExactly("1 false [a]", "2 false [a]");
        assertThat(stage.rows).extracting(TableRow::surrogateKey).containsExactly(1L, 2L);
    }

    @Test
    void withNothingScd2AKeyHasOneRow() {
        var flat = new Stage(Entities.of(Scd.SCD1, Scd.SCD0));
        assertThat(flat.file(1, "a", "a")
                        .file(2, "b", "b")
                        .job(3, MERGE, true, false)
                        .load())
                .containsExactly("1 true [b, a]");
    }

    @Test
    void deletesCanBeIgnored() {
        var keeping = new Stage(Entities.of(Entity.Deletes.IGNORE, List.of(), Scd.SCD2));
        assertThat(keeping.file(1, "a").delete(2, 2).job(3, MERGE, true, false).load())
                .containsExactly("1 false [a]");
    }
}
