package dev.varve.files.format;

import static dev.varve.files.format.Samples.file;
import static dev.varve.files.format.Samples.lines;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.files.column.ColumnReader;
import dev.varve.files.content.CellStyle;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.content.RoundedNumber;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Source;
import dev.varve.model.value.ValueType;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CellMarkersTest {
    @Test
    void onlyAnUnquotedMarkerIsNullInText() {
        assertThat(read(
                        "v\nNULL\n\\N\n\"NULL\"\n\"\\N\"\nNull\nnull\nNA\nN/A\nNaN",
                        ValueType.TEXT,
                        Source.Files.DEFAULT))
                .containsExactly(null, null, "NULL", "\\N", "Null", "null", "NA", "N/A", "NaN");
        assertThat(lines(file("id, NULL\n1, NULL\n"))).containsExactly("id|NULL", "1|null");
    }

    @ParameterizedTest
    @EnumSource(names = "TEXT", mode = EnumSource.Mode.EXCLUDE)
    void moreMarkersAreNullOutsideText(ValueType type) {
        assertThat(read("v\nNULL\n\\N\nNA\n N/A \n NULL\n\"NaN\"", type, Source.Files.DEFAULT))
                .hasSize(6)
                .containsOnlyNulls();
        assertThat(read("{\"v\": NaN}\n{\"v\": \"N/A\"}", type, Source.Files.DEFAULT))
                .containsExactly(null, null);
    }

    @Test
    void theSettingTakesThePlaceOfAllOfThem() {
        Source.Files settings = nullValues("-", "-999", "#N/A");
        assertThat(read("v\nNULL\n-\n\"-\"\n#N/A", ValueType.TEXT, settings)).containsExactly("NULL", null, "-", null);
        assertThat(read("v\n-999\n\"-\"\nNA", ValueType.INTEGER, settings))
                .containsExactly(null, null, "column v: 'NA' is not an integer");
        assertThat(read("v\nNULL\n\\N", ValueType.TEXT, nullValues())).containsExactly("NULL", "\\N");
    }

    @Test
    void aJsonStringIsTextUnlessTheSettingListsIt() {
        String json = "{\"v\": \"NULL\"}\n{\"v\": \"#N/A\"}\n{\"v\": \"-\"}";
        assertThat(read(json, ValueType.TEXT, Source.Files.DEFAULT)).containsExactly("NULL", "#N/A", "-");
        assertThat(read(json, ValueType.TEXT, nullValues("-"))).containsExactly("NULL", "#N/A", null);
    }

    @ParameterizedTest
    @EnumSource
    void anErrorCellIsABadValueOfEveryType(ValueType type) {
        assertThat(read("v\n#N/A\n#REF!\n#DIV/0!\n#WERT!", type, Source.Files.DEFAULT))
                .hasSize(4)
                .allSatisfy(error -> assertThat(error).startsWith("column v has the spreadsheet error '#"));
    }

    @Test
    void otherTextThatStartsLikeAnErrorStays() {
        assertThat(read("v\n\"#N/A\"\n#FF0000\n#1!", ValueType.TEXT, Source.Files.DEFAULT))
                .containsExactly("#N/A", "#FF0000", "#1!");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    4.00638E+12          | true  | true
                    4,00638E+12          | true  | true
                    4.00638e+12          | true  | true
                    4.00638E12           | true  | true
                    4E+12                | true  | true
                    1.23E+08             | true  | true
                    4.006381333931E+12   | false | true
                    1e+05                | false | false
                    1.2E+3               | false | false
                    12E3                 | false | false
                    1E15                 | false | false
                    40063813339310000000 | false | false
                    """)
    void tellsARoundedKey(String cell, boolean asNumber, boolean asText) {
        FileRow row = FileRow.of(2, new String[] {cell});
        FileColumns.Column column = new FileColumns.Column("id", CellStyle.PLAIN);
        assertThat(RoundedNumber.complaint(row, 0, column, false) != null).isEqualTo(asNumber);
        assertThat(RoundedNumber.complaint(row, 0, column, true) != null).isEqualTo(asText);
    }

    private static Source.Files nullValues(String... markers) {
        return new Source.Files("exports", null, null, null, null, null, List.of(markers), null);
    }

    /** The first column's values, with a row's error in place of its value. */
    private static List<String> read(String text, ValueType type, Source.Files settings) {
        try (FileRowReader table = file(text.getBytes(UTF_8), settings).open(List.of())) {
            RowErrors errors = new RowErrors();
            String[] values =
                    new ColumnReader(table.columns(), 0, type, settings).read(table.batch(Integer.MAX_VALUE), errors);
            errors.byRow().forEach((row, reason) -> values[row] = reason);
            return Arrays.asList(values);
        }
    }
}
