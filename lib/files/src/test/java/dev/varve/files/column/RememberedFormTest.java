package dev.varve.files.column;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.format.Samples;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Source;
import dev.varve.model.value.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, a tilde parts the cells of a column, and the value of a bad cell is {@code null}. */
class RememberedFormTest {
    private record Result(String values, String taught, String stop) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DAY_FIRST   | DATE      | 05/04/2026                       | 2026-04-05                 |
            MONTH_FIRST | TIMESTAMP | 05/04/2026 08:00                 | 2026-05-04 08:00:00        |
            MONTH_FIRST | DATE      | 2026-01-02~05/04/2026            | 2026-01-02~2026-05-04      |
            DOTTED      | DATE      | 2026-01-02                       | 2026-01-02                 |
            DAY_FIRST   | DATE      | 25/03/2026                       | 2026-03-25                 | DAY_FIRST
            DAY_FIRST   | DATE      | 25/03/2026~26/03/2026~03/27/2026 | 2026-03-25~2026-03-26~null | DAY_FIRST
            COMMA       | DECIMAL   | 1.234~7                          | 1234~7                     |
            COMMA       | DECIMAL   | 1234,5                           | 1234.5                     | COMMA
            POINT       | INTEGER   | 1,234                            | 1234                       |
                        | DATE      | 2026-01-02~25/03/2026            | 2026-01-02~2026-03-25      | DAY_FIRST
                        | DATE      | 2026-01-02~2026-01-03~05/04/2026 | 2026-01-02~2026-01-03~null |
                        | DATE      | 2026-01-02                       | 2026-01-02                 |
                        | DATE      | 04/04/2026                       | 2026-04-04                 |
                        | DECIMAL   | 1.234                            | 1.234                      |
                        | DECIMAL   | 1.5                              | 1.5                        | POINT
                        | INTEGER   | 7~2,5                            | 7~null                     |
            """)
    void theMemoryDecidesWhatCellsLeaveOpenAndOnlyGoodCellsTeach(
            String remembered, ValueType type, String cells, String values, String taught) {
        assertThat(read(remembered, type, cells, Source.Files.DEFAULT)).isEqualTo(new Result(values, taught, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DAY_FIRST   | DATE    | 05/04/2026~03/25/2026 | date_format: "%m/%d/%Y"
            DAY_FIRST   | DATE    | 25/03/2026~03/25/2026 | date_format: "%m/%d/%Y"
            MONTH_FIRST | DATE    | 2026-01-02~05.04.2026 | date_format: "%d.%m.%Y"
            COMMA       | DECIMAL | 1.234~1.5             | decimal: "."
            """)
    void aContradictionNamesItsLineTheEarlierJobAndTheSetting(
            String remembered, ValueType type, String cells, String setting) {
        assertThat(read(remembered, type, cells, Source.Files.DEFAULT).stop()).contains("line 3", "job 7", setting);
    }

    @Test
    void aStrayCellInAnotherFormNamesTheSettingToo() {
        String file = "value\n25/03/2026\n26/03/2026\n03/27/2026\n";
        try (FileRowReader table = Samples.file(file).open(List.of())) {
            RowErrors errors = new RowErrors();
            List<RememberedForm> memory = List.of(new RememberedForm("column value", "DAY_FIRST", 7));
            var unused = new ColumnReader(table.columns(), 0, ValueType.DATE, Source.Files.DEFAULT, memory)
                    .read(table.batch(Integer.MAX_VALUE), errors);
            assertThat(errors.byRow().values()).singleElement().asString().contains("03/27/2026", "`date_format`");
        }
    }

    @Test
    void aSettingOverridesTheMemoryAndTeachesNothing() {
        Source.Files settings = new Source.Files("exports", null, ".", "%m/%d/%Y", null, null, null, null);
        assertThat(read("DAY_FIRST", ValueType.DATE, "05/04/2026~03/25/2026", settings))
                .isEqualTo(new Result("2026-05-04~2026-03-25", null, null));
        assertThat(read("COMMA", ValueType.DECIMAL, "1.5", settings)).isEqualTo(new Result("1.5", null, null));
    }

    private static Result read(String remembered, ValueType type, String cells, Source.Files settings) {
        String file = Arrays.stream(cells.split("~")).collect(Collectors.joining("\",1\n\"", "value,id\n\"", "\",1\n"));
        List<RememberedForm> memory = Stream.ofNullable(remembered)
                .map(form -> new RememberedForm("column value", form, 7))
                .toList();
        try (FileRowReader table = Samples.file(file).open(List.of("id"))) {
            ColumnReader reader = new ColumnReader(table.columns(), 0, type, settings, memory);
            List<FileRow> rows = table.batch(Integer.MAX_VALUE);
            String[] values;
            do {
                values = reader.read(rows, new RowErrors());
            } while (!ColumnReader.settle(List.of(reader)));
            return new Result(
                    String.join("~", values),
                    reader.provenForm().orElse(null),
                    reader.contradiction().or(reader::ambiguity).orElse(null));
        }
    }
}
