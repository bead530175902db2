package dev.varve.importworker.file.describe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.file.content.FileColumns;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListCheckTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    COMMA_SEPARATED | 2 2,4                   | 2,4
                    OTHER_DELIMITER | 1,2 3,4                 | 1,2
                    COMMA_SEPARATED | 101 101,102,103         | 101,102,103
                    WORKBOOK        | 7 10,12                 | 10,12
                    SEMICOLON_SEPARATED | 2 2 2 2 2 2 2 2 2 2 2,4 | 2,4
                    SEMICOLON_SEPARATED | 2 2,4                   |
                    COMMA_SEPARATED | 12,50 3,99              |
                    COMMA_SEPARATED | 2,4 2,05                |
                    COMMA_SEPARATED | 2,4 1.234,5             |
                    COMMA_SEPARATED | 1,234,567 101,102       |
                    """)
    void takesCommasForAListUnlessTheColumnShowsNumbers(FileColumns.Format format, String cells, String list) {
        CommaListCheck check = new CommaListCheck(format);
        Stream.of(cells.split(" ")).forEach(check::add);
        assertThat(check.possibleList().orElse(null)).isEqualTo(list);
    }
}
