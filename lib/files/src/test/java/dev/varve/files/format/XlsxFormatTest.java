package dev.varve.files.format;

import static dev.varve.files.format.Samples.file;
import static dev.varve.files.format.Samples.gzip;
import static dev.varve.files.format.Samples.lines;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.content.RoundedNumber;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.VisibilityState;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XlsxFormatTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    1234.5              | #,##0.00 "days"      | 1234.5
                    0.30000000000000004 | General              | 0.3
                    1.2E+10             | 0.00E+00             | 12000000000
                    9007199254740993    | 0                    | 9007199254740993
                    -5                  | 0;[Red]-0            | -5
                    420                 | 00000                | 00420
                    46106               | dd/mm/yy             | 2026-03-25
                    46106               | [$-409]mmm           | 2026-03-25
                    46106.604166666664  | yyyy-mm-dd hh:mm:ss  | 2026-03-25 14:30:00
                    1                   | yyyy-mm-dd           | 1900-01-01
                    0.5                 | h:mm                 | 12:00:00
                    1.25                | [h]:mm               | 30:00:00
                    """)
    void readsANumberAsItsFormatMeansIt(BigDecimal number, String format, String expected) throws IOException {
        byte[] bytes = workbook(book -> {
            Worksheet sheet = book.newWorksheet("Data");
            sheet.value(0, 0, "value");
            sheet.value(1, 0, number);
            sheet.style(1, 0).format(format).set();
        });
        assertThat(lines(file(bytes))).containsExactly("value", expected);
    }

    @Test
    void findsATableBelowATitleAndOffTheCorner() throws IOException {
        byte[] bytes = workbook(book -> {
            Worksheet sheet = book.newWorksheet("Data");
            sheet.value(0, 0, "Customers");
            row(sheet, 2, 1, "id", "city", "active");
            row(sheet, 3, 1, "1", "a_x000D_b");
            sheet.value(3, 3, true);
            row(sheet, 5, 1, "2");
            sheet.formula(5, 2, "C4");
        });
        assertThat(lines(file(gzip(bytes, 1)), "id"))
                .containsExactly("|id|city|active", "null|1|a\rb|true", "null|2|error =|null");
    }

    @Test
    void takesTheSheetThatHasTheColumnsOrAsksWhich() throws IOException {
        byte[] bytes = workbook(book -> {
            row(book.newWorksheet("Notes"), 0, 0, "Read me");
            table(book.newWorksheet("North"), "city", "Oslo");
            table(book.newWorksheet("South"), "town", "Rome");
            Worksheet old = book.newWorksheet("Old");
            table(old, "city", "Bern");
            old.setVisibilityState(VisibilityState.HIDDEN);
        });
        assertThat(lines(file(bytes), "id", "city")).endsWith("1|Oslo");
        assertThatThrownBy(() -> lines(file(bytes), "id")).hasMessageContainingAll("'North', 'South'", "`sheet`");
        assertThat(lines(file(bytes, sheet("south")), "id")).endsWith("1|Rome");
        assertThatThrownBy(() -> lines(file(bytes, sheet("East")))).hasMessageContainingAll("'East'", "'Notes'");
    }

    @Test
    void refusesOtherArchivesAndOneThatIsCutOff() throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(archive)) {
            zip.putNextEntry(new ZipEntry("customers.csv"));
        }
        assertThatThrownBy(() -> lines(file(archive.toByteArray()))).hasMessageContaining("no xlsx workbook");

        byte[] bytes = workbook(book -> table(book.newWorksheet("Data"), "city", "Oslo"));
        assertThatThrownBy(() -> lines(file(Arrays.copyOf(bytes, bytes.length / 2))))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cut off");
    }

    @Test
    void tellsErrorCellsAndNullMarkersFromText() throws IOException {
        byte[] bytes = fromXml("", """
                <row r="2"><c r="A2" t="e"><v>#N/A</v></c><c r="B2" t="e"><f>1/0</f><v>#DIV/0!</v></c></row>
                <row r="3">%s%s</row>""".formatted(text("A3", "#N/A"), text("B3", "NULL")));
        assertThat(lines(file(bytes))).containsExactly("id|net", "error #N/A|error #DIV/0!", "#N/A|null");
    }

    @Test
    void aNumberOfMoreThan15DigitsIsNoKey() throws IOException {
        byte[] bytes = fromXml("", """
                <row r="2"><c r="A2"><v>1.23456789012345E+18</v></c><c r="B2"><v>1.23456789012345E+14</v></c></row>
                <row r="3">%s</row>""".formatted(text("A3", "1234567890123456789")));
        try (FileRowReader table = file(bytes).open(List.of())) {
            List<FileRow> rows = table.batch(Integer.MAX_VALUE);
            FileColumns.Column column = table.columns().get(0);
            assertThat(RoundedNumber.complaint(rows.get(0), 0, column, false))
                    .contains("'1234567890123450000'", "15 digits");
            assertThat(RoundedNumber.complaint(rows.get(0), 1, column, true)).isNull();
            assertThat(RoundedNumber.complaint(rows.get(1), 0, column, true)).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    SUM(B2:B3)               | 0 | true
                    SUBTOTAL(109,$B$2:$B$3)  | 0 | true
                    SUBTOTAL(101,Shops[net]) | 1 | true
                    SUBTOTAL(101,Shops[net]) | 0 | false
                    SUM(B3:B3)               | 0 | false
                    SUM(A2:A3)               | 0 | false
                    SUM(C4:D4)               | 0 | false
                    """)
    void skipsALastRowThatTheWorkbookMarksAsTotals(String formula, int totalsRowCount, boolean skipped)
            throws IOException {
        byte[] bytes = fromXml("<table ref=\"A1:B4\" totalsRowCount=\"" + totalsRowCount + "\"/>", """
                <row r="2"><c r="A2"><v>1</v></c><c r="B2"><v>4</v></c></row>
                <row r="3"><c r="A3"><v>2</v></c><c r="B3"><v>6</v></c></row>
                <row r="4">%s<c r="B4"><f>%s</f><v>5</v></c></row>
                <row r="6">%s</row>""".formatted(
                        text("A4", "All"), formula, text("A6", "Source: ERP")));
        assertThat(lines(file(bytes))).last().isEqualTo(skipped ? "2|6" : "All|5");
    }

    /** The library that writes the other workbooks has no error cells, results of formulas or totals rows. */
    private static byte[] fromXml(String table, String rowsBelowHeader) throws IOException {
        Map<String, String> parts = new HashMap<>();
        byte[] empty = workbook(book -> book.newWorksheet("Data"));
        try (var zip = ZipFile.builder().setByteArray(empty).get()) {
            for (var entry : Collections.list(zip.getEntries())) {
                parts.put(entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
            }
        }
        parts.put(
                "xl/worksheets/sheet1.xml",
                "<worksheet><sheetData><row r=\"1\">%s%s</row>%s</sheetData></worksheet>"
                        .formatted(text("A1", "id"), text("B1", "net"), rowsBelowHeader));
        if (!table.isEmpty()) {
            parts.put("xl/tables/table1.xml", table);
            parts.put("xl/worksheets/_rels/sheet1.xml.rels", """
                    <Relationships><Relationship Id="rId1" Target="../tables/table1.xml"
                    Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/table"/></Relationships>""");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    private static String text(String address, String text) {
        return "<c r=\"%s\" t=\"inlineStr\"><is><t>%s</t></is></c>".formatted(address, text);
    }

    private static Source.Files sheet(String name) {
        return new Source.Files("exports", null, null, null, null, name, null, null);
    }

    private static void table(Worksheet sheet, String column, String value) {
        row(sheet, 0, 0, "id", column);
        row(sheet, 1, 0, "1", value);
    }

    private static void row(Worksheet sheet, int row, int from, String... cells) {
        for (int cell = 0; cell < cells.length; cell++) {
            sheet.value(row, from + cell, cells[cell]);
        }
    }

    private static byte[] workbook(Consumer<org.dhatim.fastexcel.Workbook> content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var book = new org.dhatim.fastexcel.Workbook(bytes, "test", "1.0")) {
            content.accept(book);
        }
        return bytes.toByteArray();
    }
}
