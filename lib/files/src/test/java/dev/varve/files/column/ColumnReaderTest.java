package dev.varve.files.column;

import static dev.varve.model.value.ValueType.DATE;
import static dev.varve.model.value.ValueType.DECIMAL;
import static dev.varve.model.value.ValueType.INTEGER;
import static dev.varve.model.value.ValueType.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.format.Samples;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Source;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnReaderTest {
    private record Result(List<String> values, int passes, String ambiguity) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    DECIMAL   | 1,234~1,234.50~.5                   | 1234~1234.5~0.5
                    DECIMAL   | 1.234~1.234,50~0,5                  | 1234~1234.5~0.5
                    DECIMAL   | 1.234~0.875                         | 1.234~0.875
                    DECIMAL   | 1 234,5~1\u00A0234\u00A0567         | 1234.5~1234567
                    DECIMAL   | 1'234.5~12,34,567                   | 1234.5~1234567
                    DECIMAL   | (1.5)~2.5-~\u22123~+4~ 5 ~1.5E+3    | -1.5~-2.5~-3~4~5~1500
                    INTEGER   | 007~142.0~1,000,000                 | 7~142~1000000
                    DATE      | 2026-03-25~2026/4/1~20260402        | 2026-03-25~2026-04-01~2026-04-02
                    DATE      | 01/04/2026~25/03/2026               | 2026-04-01~2026-03-25
                    DATE      | 4/1/2026~3/25/2026 0:00             | 2026-04-01~2026-03-25
                    DATE      | 04/04/2026                          | 2026-04-04
                    DATE      | 01.04.2026                          | 2026-04-01
                    DATE      | 1 Apr 2026~02-APR-2026~May 3, 2026  | 2026-04-01~2026-04-02~2026-05-03
                    TIMESTAMP | 3/25/2026 12:05 AM~4/1/2026, 2:30:09 pm | 2026-03-25 00:05:00~2026-04-01 14:30:09
                    TIMESTAMP | 2026-03-25T01:00:00.5+02:00~2026-03-25  | 2026-03-24 23:00:00.5~2026-03-25 00:00:00
                    BOOLEAN   | TRUE~ no~1                          | true~false~true
                    """)
    void readsAColumnInTheFormThatFitsIt(ValueType type, String cells, String expected) {
        for (int batchSize : new int[] {1, 100}) {
            Result result = read(column(cells.split("~")), type, Source.Files.DEFAULT, batchSize);
            assertThat(result.values()).containsExactly(expected.split("~"));
            assertThat(result.ambiguity()).isEmpty();
        }
    }

    @Test
    void namesTheSettingWhereFormsDisagree() {
        assertThat(read(DATE, "04/04/2026", "03/04/2026").ambiguity())
                .contains("line 3", "'03/04/2026'", "date_format: \"%d/%m/%Y\"", "date_format: \"%m/%d/%Y\"");
        assertThat(read(DATE, "25/03/2026", "03/25/2026", "03/04/2026").ambiguity())
                .contains("date_format");
        assertThat(read(DECIMAL, "7", "1.234").ambiguity()).contains("line 3", "1.234 or 1234", "decimal: \",\"");
        assertThat(read(INTEGER, "12,000").ambiguity()).contains("decimal");
    }

    @Test
    void aPointIsADecimalPointWhereCommasPartTheCellsOrTheFileTypesThem() {
        assertThat(read("n,id\n1.234,1\n", DECIMAL, Source.Files.DEFAULT, 9))
                .isEqualTo(new Result(List.of("1.234"), 1, ""));
        assertThat(read("n,id\n\"1,234\",1\n", DECIMAL, Source.Files.DEFAULT, 9).ambiguity())
                .contains("decimal");
        assertThat(read("{\"n\":1.234}\n{\"n\":\"1.234\"}", DECIMAL, settings(",", null), 9)
                        .values())
                .containsExactly("1.234", "1234");
    }

    @Test
    void aPointIsNotPresumedInAnIntegerOrBesideADecimalComma() {
        assertThat(read("n,id\n12.000,1\n", INTEGER, Source.Files.DEFAULT, 9).ambiguity())
                .contains("decimal");
        try (FileRowReader table = Samples.file("a,b\n12.000,\"1,5\"\n").open(List.of())) {
            List<FileRow> rows = table.batch(Integer.MAX_VALUE);
            List<ColumnReader> readers = Stream.of(0, 1)
                    .map(index -> new ColumnReader(table.columns(), index, DECIMAL, Source.Files.DEFAULT))
                    .toList();
            readers.forEach(reader -> reader.read(rows, new RowErrors()));
            ColumnReader.settle(readers);
            assertThat(readers.get(0).ambiguity()).get().asString().contains("'12.000'");
        }
    }

    @Test
    void oneBadCellIsReportedAndLeavesTheFormAlone() {
        assertThat(read(DECIMAL, "1.5", "2,5", "1.250", "3.25", "n/a").values())
                .containsExactly(
                        "1.5",
                        "column value: '2,5' is not in the form of the column's other values, such as 1,234.5",
                        "1.25",
                        "3.25",
                        "column value: 'n/a' is not a number");
        assertThat(read(DATE, "31/02/2026", "01/04/2026").values())
                .satisfiesExactly(
                        bad -> assertThat(bad).startsWith("column value: '31/02/2026' is not a date"),
                        good -> assertThat(good).isEqualTo("2026-04-01"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "INTEGER|2,5",
                "INTEGER|9223372036854775808",
                "DECIMAL|1,23,4",
                "DECIMAL|-",
                "DECIMAL|Infinity",
                "DECIMAL|12 kg",
                "DECIMAL|1e",
                "DECIMAL|--1",
                "DECIMAL|1e99999",
                "DATE|3/25/26",
                "DATE|46106",
                "DATE|2026-03-25 14:30",
                "TIMESTAMP|2026-03-25 13:00 PM",
                "BOOLEAN|maybe"
            })
    void namesAValueThatDoesNotFit(ValueType type, String cell) {
        assertThat(read(type, cell).values()).singleElement().asString().startsWith("column value: '" + cell + "' ");
    }

    @Test
    void readsAgainOnlyIfALaterRowChangesWhatWasRead() {
        assertThat(read(column("04/04/2026", "03/25/2026"), DATE, Source.Files.DEFAULT, 1)
                        .passes())
                .isOne();
        assertThat(read(column("03/04/2026", "03/25/2026"), DATE, Source.Files.DEFAULT, 2)
                        .passes())
                .isOne();
        assertThat(read(column("03/04/2026", "03/25/2026"), DATE, Source.Files.DEFAULT, 1))
                .isEqualTo(new Result(List.of("2026-03-04", "2026-03-25"), 2, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    %d/%m/%Y             | 3/04/2026            | 2026-04-03 00:00:00
                    %d/%m/%Y             | 03/04/2026 2:30 PM   | 2026-04-03 14:30:00
                    %d/%m/%Y             | 2026-03-04           | 2026-03-04 00:00:00
                    %m/%d/%y %I:%M %p    | 3/4/69 2:30 pm       | 1969-03-04 14:30:00
                    %m/%d/%y %H:%M       | 3/4/26               | 2026-03-04 00:00:00
                    %m/%d/%y %H:%M       | 3/4/26 14:30:15      | 2026-03-04 14:30:15
                    %d%m%Y               | 03042026             | 2026-04-03 00:00:00
                    %Y%m%d%H%M%S%z       | 20260403010000+0100  | 2026-04-03 00:00:00
                    %d-%b-%y             | 03-APR-26            | 2026-04-03 00:00:00
                    """)
    void followsAStatedDateFormat(String format, String cell, String expected) {
        assertThat(read(column(cell), TIMESTAMP, settings(null, format), 1).values())
                .containsExactly(expected);
    }

    private static Source.Files settings(String decimal, String dateFormat) {
        return new Source.Files("exports", null, decimal, dateFormat, null, null, null, null);
    }

    private static String column(String... cells) {
        return Arrays.stream(cells).collect(Collectors.joining(";1\n", "value;id\n", ";1\n"));
    }

    private static Result read(ValueType type, String... cells) {
        return read(column(cells), type, Source.Files.DEFAULT, 100);
    }

    /** The first column's values, with a row's error in place of its value. */
    private static Result read(String file, ValueType type, Source.Files settings, int batchSize) {
        try (FileRowReader table = Samples.file(file).open(List.of("id"))) {
            ColumnReader reader = new ColumnReader(table.columns(), 0, type, settings);
            List<FileRow> rows = table.batch(Integer.MAX_VALUE);
            List<String> values = new ArrayList<>();
            int passes = 0;
            do {
                passes++;
                values.clear();
                for (List<FileRow> batch : Lists.partition(rows, batchSize)) {
                    RowErrors errors = new RowErrors();
                    String[] read = reader.read(batch, errors);
                    errors.byRow().forEach((row, reason) -> read[row] = reason);
                    values.addAll(Arrays.asList(read));
                }
            } while (!ColumnReader.settle(List.of(reader)));
            return new Result(values, passes, reader.ambiguity().orElse(""));
        }
    }
}
