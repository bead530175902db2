package dev.varve.files.format;

import static dev.varve.files.format.Samples.file;
import static dev.varve.files.format.Samples.gzip;
import static dev.varve.files.format.Samples.lines;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileLimits;
import dev.varve.files.content.FileRowReader;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedTextFormatTest {
    private static final String CLEAN = "id,name,city\n1,\"Lee, Ann\",Zürich\n2,Bo,\n";
    private static final List<String> ROWS = List.of("id|name|city", "1|Lee, Ann|Zürich", "2|Bo|null");

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "id,name,city\r\n1,\"Lee, Ann\",Zürich\r\n2,Bo,",
                "id,name,city\r1,\"Lee, Ann\",Zürich\r2,Bo,\r",
                "id;name;city\n1;Lee, Ann;Zürich\n2;Bo;\n",
                "id\tname\tcity\n1\tLee, Ann\tZürich\n2\tBo\t\n",
                "id|name|city\n1|Lee, Ann|Zürich\n2|Bo|\n",
                "\"id\";\"name\";\"city\"\n\"1\";\"Lee, Ann\";\"Zürich\"\n\"2\";\"Bo\";\"\"\n",
                "sep=~\r\nid~name~city\r\n1~Lee, Ann~Zürich\r\n2~Bo~\r\n",
                "id, name, city\n1, \"Lee, Ann\", Zürich\n2, Bo, \n",
                "id, name, city\n1,\"Lee, Ann\", Zürich\n2, Bo, \n",
                "id , name,city \n1,\"Lee, Ann\",Zürich\n2,Bo,\n",
                "Customers,,\n,,\n" + CLEAN + ",,\n  \n\n",
                "Customers, by city\nRows:;2\n\nid;name;city\n1;Lee, Ann;Zürich\n2;Bo;\n",
                "id,name,city,\n1,\"Lee, Ann\",Zürich,\n2,Bo,,\n",
                "id,name,city,\n1,\"Lee, Ann\",Zürich\n2,Bo,\n",
                "id,name,city\n1,\"Lee, Ann\",Zürich,\n2,Bo,,\n",
                "id,name,city\n1,\"Lee, Ann\",Zürich\nid,name,city\n2,Bo,\n"
            })
    void readsAnOrdinaryFileLikeACleanOne(String text) {
        assertThat(lines(file(text), "ID", "city")).isEqualTo(ROWS);
    }

    @Test
    void findsTheHeaderWithoutKnowingItsNames() {
        assertThat(lines(file("Customers, by city\n\nid;name;city\n1;Lee, Ann;Zürich\n2;Bo;\n")))
                .isEqualTo(ROWS);
        assertThat(lines(file(",id,city\n0,7,Oslo\n1,8,Bern\n"))).startsWith("|id|city");
        assertThat(lines(file("id;price\n1;2,5\n2;3,5\n"))).containsExactly("id|price", "1|2,5", "2|3,5");
        assertThat(lines(file("name\nAnn; Bo\nname\n"))).containsExactly("name", "Ann; Bo", "name");
    }

    @Test
    void keepsTextAsItIs() {
        assertThat(lines(file("id,name\n1, Ann \n2,\"a\r\n\"\"b\"\"\"\n3,5\" disk\n#4,NA\n")))
                .containsExactly("id|name", "1| Ann ", "2|a\r\n\"b\"", "3|5\" disk", "#4|NA");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void followsAByteOrderMarkWhateverIsSet(String charset) {
        byte[] bytes = ("\uFEFF" + CLEAN).getBytes(Charset.forName(charset));
        assertThat(lines(file(bytes, encoded("windows-1252")))).isEqualTo(ROWS);
    }

    @Test
    void neverGuessesAnEncoding() {
        byte[] latin = ("id,city\r\n" + "1,Oslo\r\n".repeat(50_000) + "2,Zürich\r\n").getBytes(ISO_8859_1);
        assertThatThrownBy(() -> lines(file(latin))).hasMessageContainingAll("line 50002", "`encoding`");
        assertThat(lines(file(latin, encoded("windows-1252")))).endsWith("2|Zürich");
        assertThatThrownBy(() -> lines(file("id\n1\n".getBytes(UTF_16LE)))).hasMessageContaining("UTF-16LE");
    }

    @Test
    void unpacksEveryMemberOfAGzipFileAndRefusesOneThatIsCutOff() throws IOException {
        byte[] packed = Bytes.concat(gzip(CLEAN.getBytes(UTF_8), 1), gzip("3,Cy,Rome\n".getBytes(UTF_8), 1));
        assertThat(lines(file(packed))).hasSize(4).endsWith("3|Cy|Rome");
        assertThatThrownBy(() -> lines(file(Arrays.copyOf(packed, packed.length - 9))))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cut off");
    }

    @Test
    void marksRowsWithMoreOrFewerCellsAtTheirLines() {
        assertThat(lines(file("id,name\n1,\"a\nb\"\n2,Lee, Ann\n3\n4,Bo,\n5,Cy\n"), "id"))
                .containsExactly(
                        "id|name",
                        "1|a\nb",
                        "line 4: the row has 3 cells instead of 2: '2 | Lee |  Ann'",
                        "line 5: the row has 1 cell instead of 2: '3'",
                        "line 6: the row has 3 cells instead of 2: '4 | Bo | '",
                        "5|Cy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,name\n1,Ann\n2,\"Bo\n3,Cy\n", "id,name\n1,Ann\n2,\"Bo\n3,\"Cy\"\n"})
    void refusesAQuoteThatWouldSwallowRows(String text) {
        assertThatThrownBy(() -> lines(file(text)))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("line 3", "quote");
    }

    @Test
    void refusesDataAboveTheHeader() {
        assertThatThrownBy(() -> lines(file("1,Ann,Oslo\nid,name,city\n2,Bo,Bern\n"), "id", "city"))
                .hasMessageContainingAll("line 1", "header in line 2");
    }

    @Test
    void namesMissingAndAmbiguousColumns() {
        try (FileRowReader table = file("id,Citty,Name,name,x,x\n").open(List.of("id"))) {
            FileColumns columns = table.columns();
            assertThat(columns.index(List.of("label", "name"))).isEqualTo(3);
            assertThatThrownBy(() -> columns.require(List.of(List.of("city"), List.of("id"))))
                    .hasMessageContainingAll("no column 'city'", "Did you mean 'Citty'?", "'id', 'Citty'");
            assertThatThrownBy(() -> columns.index(List.of("NAME"))).hasMessageContaining("'Name', 'name'");
            assertThatThrownBy(() -> columns.index(List.of("x"))).hasMessageContaining("2 columns could be 'x'");
        }
    }

    @Test
    void refusesWhatIsPastALimit() throws IOException {
        String cell = "x".repeat(FileLimits.CELL);
        assertThat(lines(file("a\n" + cell))).endsWith(cell);
        assertThatThrownBy(() -> lines(file("a\n" + cell + "x")))
                .hasMessageContainingAll("line 2", FileLimits.PAST_CELL);
        assertThatThrownBy(() -> lines(file("a\n\"" + cell.repeat(4)))).hasMessageContaining(FileLimits.PAST_CELL);
        assertThatThrownBy(() -> lines(file("a, b\n1, 2\n3, \"" + cell.repeat(4) + ",")))
                .hasMessageContainingAll("line 3", FileLimits.PAST_CELL);
        assertThatThrownBy(() -> lines(file("a,b\n" + (cell + ",1\n").repeat(4) + "\"x,1")))
                .hasMessageContainingAll("line 6", "none closes it");
        assertThatThrownBy(() -> lines(file("a,b\n" + (cell + ",").repeat(5))))
                .hasMessageContaining(FileLimits.PAST_ROW);
        assertThatThrownBy(() -> lines(file("a,".repeat(20_000)))).hasMessageContaining(FileLimits.PAST_COLUMNS);

        byte[] blanks = gzip((" ".repeat(999_999) + "\n").getBytes(UTF_8), 260);
        assertThatThrownBy(() -> lines(file(blanks))).hasMessageContaining(FileLimits.PAST_UNPACKED);
    }

    @Test
    void saysWhatAnUnreadableFileIs() {
        assertThatThrownBy(() -> lines(file("\n\n"))).hasMessageContaining("is empty");
        assertThatThrownBy(() -> lines(file("ÐÏ\u0011à¡±\u001Aá".getBytes(ISO_8859_1))))
                .hasMessageContaining(".xls");
    }

    private static Source.Files encoded(String encoding) {
        return new Source.Files("exports", null, null, null, encoding, null, null, null);
    }
}
