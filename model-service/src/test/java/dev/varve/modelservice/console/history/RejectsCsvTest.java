package dev.varve.modelservice.console.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RejectsCsvTest {
    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@A1", " =1", "\"=1\""})
    void aFormulaIsTextWhereverACellCanStart(String formula) {
        for (String before : new String[] {"", "a;", "a\t", "a\n", "a\r"}) {
            assertThat(RejectsCsv.inert(before + formula)).isEqualTo(before + "'" + formula);
        }
    }

    @Test
    void otherTextStaysAsItIs() {
        assertThat(RejectsCsv.inert("a=b, 2026-10-28; x@y")).isEqualTo("a=b, 2026-10-28; x@y");
    }
}
