package dev.varve.importworker.capture.columns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.capture.CaptureFixture;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ColumnChoiceTableTest {
    @Test
    void aChoiceIsReadAsItWasLastSaved() {
        try (CaptureFixture capture = new CaptureFixture()) {
            ColumnChoiceTable choices = new ColumnChoiceTable(capture.owned.handle());
            assertThat(choices.of(capture.table())).isEqualTo(ColumnChoice.NONE);

            for (ColumnChoice choice : new ColumnChoice[] {
                new ColumnChoice(3, Set.of("id", "a,\"b\"", "NULL"), Set.of("NULL"), Set.of("12", "12:7"), 1),
                new ColumnChoice(4, Set.of("id"), Set.of(), Set.of("12"), 2)
            }) {
                choices.save(capture.table(), choice);
                assertThat(choices.of(capture.table())).isEqualTo(choice);
            }
        }
    }
}
