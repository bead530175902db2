package dev.varve.files.format;

import static dev.varve.files.format.Samples.file;
import static dev.varve.files.format.Samples.lines;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.files.layout.KeyColumn;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataRowsTest {
    private static final String HEADER = "code,city,budget\n";
    private static final String BODY = "NA,Oslo,10.5\nB,,\nC,Graz,4\n";
    private static final List<String> ROWS = List.of("code|city|budget", "NA|Oslo|10.5", "B|null|null", "C|Graz|4");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(3 rows)\n",
                "(3 rows)\nTime: 0.412 ms\n",
                "\n(3 rows affected)\n\nCompletion time: 2026-10-28T08:00:00.1234567+01:00\n",
                "\n(3 row(s) affected)",
                ",,\n(3 rows affected),,\n",
                "\n(3 Zeilen betroffen)\n",
                "\n3 rows selected.\n\nSQL> spool off\n",
                "3 rows in set, 1 warning (0.00 sec)\n\nBye\n",
                "\n  3 record(s) selected.\n\n",
                "Row count:,3\n",
                "\nConfidential\n",
                "\nAll amounts are net, and in euros\n",
                ",,\nSource:,ERP,\n",
                "\nExported by Ann, 28 October\nAll amounts are net\n",
                "\n\n\"Shops\"\n\"Copyright (c) 2000-2026 salesforce.com, inc. All rights reserved.\"\n\"Acme\"\n",
                "\n\"Grand Totals (3 records)\"\n\"Confidential Information - Do Not Distribute\"\n",
                ",,\n\"Applied filters:\nyear is 2026\",,\n",
                "Total,,14.5\n",
                "TOTAL:,-,$14.50\n",
                ",Sum,14.5\n",
                "Total,All cities,14.5\n",
                "\nGrand Total,,14.5\n\nSource: ERP\n",
                "----,----,----\nTotal,,14.5\n=====\n",
                "Total,NULL,14.5\n(4 rows)\n",
                "Total,,14.5\nCopyright © 2026 Acme,,\n"
            })
    void skipsAFooterAndSaysSo(String footer) {
        SourceFile file = file(HEADER + BODY + footer);
        assertThat(lines(file)).isEqualTo(ROWS);
        assertThat(lines(file, "code", "city")).isEqualTo(ROWS);
        assertThat(file.warnings()).singleElement().asString().startsWith("Skipped in sample: ");
    }

    @Test
    void namesEachKindOfLineThatItSkipped() {
        SourceFile file = file(HEADER + "----,----,------\n" + BODY + "Total,,14.5\n\n(3 rows)\nBy: Ann\nFor: Bo\n");
        assertThat(lines(file)).isEqualTo(ROWS);
        assertThat(file.warnings())
                .containsExactly("Skipped in sample: the underline in line 2; the totals 'Total 14.5' in line 6;"
                        + " the row count '(3 rows)' in line 8; the note 'By: Ann' in line 9 and 1 more.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Total,Paris,9\n",
                "Total,,9\n",
                "Total,,15.5\n",
                "Total,,15\n",
                "Total,,\n",
                "TotalEnergies,,14.5\n",
                "D,Total,14.5\n",
                "Records,,3\n",
                "--,--,--\n",
                "D\n",
                "D,Linz\n",
                "Made by Ann\n",
                "\nD\n",
                "\nD,Linz\n",
                "\nBank of New York,Albany\n",
                "\nRe: lunch,Linz,\n",
                "3,Riga,\n",
                "3,Records,\n",
                "3 Fila,,\n",
                "\nD,Linz,5\n",
                "\n,Linz,\n",
                "\nSource: ERP\nD,Linz,5\n",
                "(3 rows)\nD,Linz,5\n",
                "Total,,14.5\nD,Linz,5\n"
            })
    void keepsWhatCouldBeARow(String end) {
        SourceFile file = file(HEADER + BODY + end);
        assertThat(lines(file)).hasSize(ROWS.size() + (int) end.strip().lines().count());
        assertThat(file.warnings()).isEmpty();
    }

    @Test
    void keepsASentenceThatCouldBeARowAndSaysSo() {
        SourceFile file = file(HEADER + BODY + "\nBank of Linz,,\n");
        assertThat(lines(file)).endsWith("Bank of Linz|null|null");
        assertThat(file.warnings()).singleElement().asString().contains("line 6", "is read as a row");
    }

    @Test
    void keepsAMemberWhoseNumberIsASumByChance() {
        assertThat(lines(file("id,name\n1,Eni\n2,Shell\n3,Total\n"))).endsWith("3|Total");
        assertThat(lines(file("name,id\nEni,1\nShell,2\nTotal,3\n"))).endsWith("Total|3");

        SourceFile file = file(HEADER + BODY + "Total,Paris,14.5\n");
        assertThat(lines(file)).endsWith("Total|Paris|14.5");
        assertThat(file.warnings()).singleElement().asString().contains("line 5", "is read as a row");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop;net\nA;1.200,50\nB;0,25\nSumme;1.200,75\n",
                "shop;net\nA;1.200\nB;1.300\nTotal;2.500\n",
                "shop;net;share\nA;1;33.33\nB;2;66.66\nTotal;3;100.00\n",
                "shop;unit;year;net\nA;EUR;2026;1\nB;EUR;2026;2\nTotal;EUR;2026;3\n",
                "shop;net\nA;1200.46\nB;34.1\nTotal;1,235\n",
                "shop;net\nA;0.1\nB;0.2\nTotal;0.30000000000000004\n",
                "shop;net\nA;(5)\nB;N/A\nTotal;-5\n",
                "shop;net;share\nA;1,5 €;75%\nB;0,5 €;25%\nTotal;2,0 €;100%\n"
            })
    void addsNumbersAsTheyAreWritten(String text) {
        assertThat(lines(file(text))).hasSize(3).last().asString().startsWith("B|");
    }

    @Test
    void underNumbersASentenceIsNoRowButAWordMayBeABadOne() {
        String table = "id,city,size\n1,Oslo,5\n,,\n";
        assertThat(lines(file(table + "Prices without tax,,\nAcme,,\n"))).endsWith("1|Oslo|5");
        assertThat(lines(file(table + "two,,\n"))).endsWith("two|null|null");
        assertThat(lines(file(table + "no id,Bern,\n"))).endsWith("no id|Bern|null");
        assertThat(lines(file(table + "Source: ERP\n2\n"))).hasSize(4);
    }

    @Test
    void aLineWithoutAKeyIsANoteWhereverTheKeyIs() {
        String table = "name,id,city\nAnn,1,Oslo\n,,\n";
        assertThat(keyedBy("id", ValueType.INTEGER, table + "Prices without tax,,\n"))
                .endsWith("Ann|1|Oslo");
        assertThat(keyedBy("id", ValueType.INTEGER, table + "Bo van Dyke,2,\n")).endsWith("Bo van Dyke|2|null");
        assertThat(keyedBy("name", ValueType.TEXT, table + "Bo van Dyke,,\n")).endsWith("Bo van Dyke|null|null");
    }

    @Test
    void aKeyOfTextMayBeWordsAmongDigits() {
        String table = "code,city\n01,Oslo\n02,Bern\n\n";
        assertThat(keyedBy("code", ValueType.TEXT, table + "Not assigned,\n")).endsWith("Not assigned|null");
        assertThat(keyedBy("code", ValueType.TEXT, table + "Unassigned_shop,\n"))
                .endsWith("Unassigned_shop|null");
        assertThat(keyedBy("code", ValueType.TEXT, table + "Prices without tax,\n"))
                .endsWith("02|Bern");
    }

    @Test
    void aKeyIsNoSumWhateverItsName() {
        String table = "name,supplier\nEni,1\nShell,2\nTotal,3\n";
        assertThat(keyedBy("supplier", ValueType.INTEGER, table)).endsWith("Total|3");
        assertThat(keyedBy("name", ValueType.TEXT, table)).endsWith("Shell|2");
    }

    @Test
    void zerosDoNotShowThatARowHoldsTotals() {
        SourceFile file = file("name,debt\nEni,0\nShell,0\nTotal,0\n");
        assertThat(lines(file)).endsWith("Total|0");
        assertThat(file.warnings()).singleElement().asString().contains("line 4", "zeros");
    }

    @Test
    void keepsARowWhoseNumberMissesTheSumByACentAndSaysSo() {
        SourceFile file = file("name,net\nEni,3.10\nShell,4.20\nTotal,7.31\n");
        assertThat(lines(file)).endsWith("Total|7.31");
        assertThat(file.warnings()).singleElement().asString().contains("line 4", "exact sum");
    }

    @Test
    void aPlaceholderInTheFirstRowIsNoUnderline() {
        assertThat(lines(file(HEADER + "-----,,\n" + BODY))).contains("-----|null|null");
        assertThat(lines(file(HEADER + "----------------,,\n" + BODY))).isEqualTo(ROWS);
    }

    private static List<String> keyedBy(String column, ValueType type, String text) {
        return lines(file(text), List.of(column), List.of(new KeyColumn(List.of(column), type)));
    }

    @Test
    void aLineBreakInACellIsNoEmptyLine() {
        assertThat(lines(file("id,city\n1,\"Os\r\nlo\"\nMade by Ann\n")))
                .last()
                .asString()
                .startsWith("line 4: the row has 1 cell");
    }

    @Test
    void aSingleColumnLosesOnlyWhatAToolWrote() {
        assertThat(lines(file("name\n----\nAnn\nBo\n\n(2 rows affected)\n\nCompletion time: 08:00\n")))
                .containsExactly("name", "Ann", "Bo");
        assertThat(lines(file("name\n-\n(1 row)\nAnn\n\nNote: Bo\n4 rows\nTotal\n")))
                .containsExactly("name", "-", "(1 row)", "Ann", "Note: Bo", "4 rows", "Total");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(4 rows)", "\n(4 rows affected)\n\nCompletion time: 08:00", "\n4 rows selected."})
    void refusesACountThatDoesNotMatch(String footer) {
        assertThatThrownBy(() -> lines(file(HEADER + BODY + footer)))
                .hasMessageContainingAll("sample, line ", "number of rows as 4", "the file has 3");
    }

    @Test
    void countsFilesThatWerePutEndToEndOneByOne() {
        String whole = HEADER + "----,----,------\n" + BODY + "\n(3 rows affected)\n";
        assertThat(lines(file(whole + whole))).hasSize(7);
        assertThatThrownBy(() -> lines(file(whole.replace("B,,\n", "") + whole)))
                .hasMessageContaining("the file has 2");
    }

    @Test
    void checksAFooterAgainstRowsThatAreLongGone() {
        String rows =
                IntStream.rangeClosed(1, 30_000).mapToObj(id -> id + ",0.5\n").collect(joining("", "id,net\n", ""));
        assertThat(lines(file(rows + "Total,15000\n\n(30,000 rows)\n"))).hasSize(30_001);
        assertThat(lines(file(rows + "Total,14999\n"))).endsWith("Total|14999");
    }
}
