package dev.varve.importworker.file.describe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.files.content.CellStyle;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommaListCheckTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    DECIMAL_POINT | 2 2,4                   | 2,4
                    PLAIN         | 1,2 3,4                 | 1,2
                    DECIMAL_POINT | 101 101,102,103         | 101,102,103
                    SPREADSHEET   | 7 10,12                 | 10,12
                    DECIMAL_COMMA | 2 2 2 2 2 2 2 2 2 2 2,4 | 2,4
                    DECIMAL_COMMA | 2 2,4                   |
                    DECIMAL_POINT | 12,50 3,99              |
                    DECIMAL_POINT | 2,4 2,05                |
                    DECIMAL_POINT | 2,4 1.234,5             |
                    DECIMAL_POINT | 1,234,567 101,102       |
                    """)
    void takesCommasForAListUnlessTheColumnShowsNumbers(CellStyle style, String cells, String list) {
        CommaListCheck check = new CommaListCheck(style);
        Stream.of(cells.split(" ")).forEach(check::add);
        assertThat(check.possibleList().orElse(null)).isEqualTo(list);
    }
}
