package dev.varve.fold.version;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.model.Import.Mode;
import dev.varve.model.Scd;
import dev.varve.model.value.Times;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorrectionOverlayTest {
    private final Stage stage = new Stage(Entities.of(Scd.SCD2, Scd.SCD2));

    @Test
    void theSourcesValueHoldsAgainAfterThePeriodWhetherOrNotItIsRepeated() {
        stage.file(10, "Oslo", "x").correct(20, 30, "Bern").file(25, "Oslo", "y");

        assertThat(stage.load())
                .containsExactly(
                        "10 false [Oslo, x]", "20 false [Bern, x]", "25 false [Bern, y]", "30 false [Oslo, y]");
    }

    @Test
    void aMoveThatIsDatedBackKeepsItsSurrogateKeysAndSoDoesItsUndo() {
        stage.file(20, "Oslo").file(30, "Rome").load();

        assertThat(stage.correct(10, 50, "Rome").load())
                .containsExactly("9 false [Oslo, null]", "10 false [Rome, null]");
        assertThat(stage.surrogateKeys()).containsExactly(1L, 2L);
        assertThat(stage.undoCorrection(0).load()).containsExactly("20 false [Oslo, null]", "30 false [Rome, null]");
        assertThat(stage.surrogateKeys()).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @CsvSource({"5, 10", "10, 20", "20, 30", "10, 30", "25, 30"})
    void theEarliestPartOfASplitVersionKeepsItsKeyWhereverTheFirstObservationLies(long from, long to) {
        stage.file(20, "Oslo").load();

        assertThat(stage.correct(from, to, "Bern").surrogateKeys()).containsExactly(1L, 2L, 3L);
        assertThat(stage.rows.get(0).effective()).isLessThan(stage.rows.get(0).to());
        assertThat(stage.undoCorrection(0).surrogateKeys()).containsExactly(1L);
    }

    @Test
    void aCorrectionThatAgreesWithTheSourcesChangesNothing() {
        assertThat(stage.file(20, "Oslo").correct(5, 30, "Oslo").load()).containsExactly("20 false [Oslo, null]");
    }

    @Test
    void aValueThatIsFilledInLaterStillFillsAllOfItsVersionOutsideThePeriod() {
        stage.file(10, "Oslo").correct(20, 30, "Bern").file(40, "Oslo", "x");

        assertThat(stage.load()).containsExactly("10 false [Oslo, x]", "20 false [Bern, x]", "30 false [Oslo, x]");
    }

    @Test
    void aDeletedKeyStaysDeletedInOneVersion() {
        stage.event(10, 1, "Oslo").delete(30, 2).event(60, 3, "Oslo").correct(20, 40, "Bern");

        assertThat(stage.load())
                .containsExactly(
                        "10 false [Oslo, null]",
                        "20 false [Bern, null]",
                        "30 true [Bern, null]",
                        "60 false [Oslo, null]");
    }

    @Test
    void adoptedRowsStayApartUnlessTheCorrectionMakesThemEqual() {
        stage.job(1, Mode.MERGE, false, false)
                .row(Kind.ADOPTED, 10L, "Oslo")
                .row(Kind.ADOPTED, 20L, "Oslo")
                .row(Kind.ADOPTED, 30L, "Rome");

        assertThat(stage.correct(25, Times.END, "Oslo").surrogateKeys()).containsExactly(1L, 2L);
        assertThat(stage.undoCorrection(0).surrogateKeys()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aCorrectionAloneMakesNoKey() {
        assertThat(stage.file(10, "Oslo").correct(5, 30, "Bern").undo(0).load()).isEmpty();
    }
}
