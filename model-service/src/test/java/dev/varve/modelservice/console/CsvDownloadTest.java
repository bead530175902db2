package dev.varve.modelservice.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.protocol.api.CsvCells;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvDownloadTest {
    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1+1", "@A1", " =1", "\"=1\""})
    void aFormulaIsTextWhereverACellCanStart(String formula) {
        for (String before : new String[] {"", "a;", "a\t", "a\n", "a\r"}) {
            assertThat(CsvCells.inert(before + formula)).isEqualTo(before + "'" + formula);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=b, 2026-10-28; x@y", "-12", "-0.50"})
    void otherTextStaysAsItIs(String text) {
        assertThat(CsvCells.inert(text)).isEqualTo(text);
    }

    @Test
    void aNullDiffersFromAnEmptyTextAndAHeaderIsGuardedToo() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        CsvDownload.write(
                List.of("=a", "b", "c"), rows -> rows.accept(Arrays.<@Nullable String>asList("x\"y", null, "")), out);
        assertThat(out.toString(UTF_8)).isEqualTo("\uFEFF\"'=a\",\"b\",\"c\"\r\n\"x\"\"y\",,\"\"\r\n");
    }
}
