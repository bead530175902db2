package dev.varve.files.format;

import static dev.varve.files.format.Samples.file;
import static dev.varve.files.format.Samples.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlignedTextFormatTest {
    private static final List<String> ROWS =
            List.of("code|city|budget", "NA|Oslo | Øst, \"x\"|10.5", "B|null|null", "C|東京|4");

    private static final String PSQL = """
             code |      city       | budget\s
            ------+-----------------+--------
             NA   | Oslo | Øst, "x" |   10.5
             B    |                 |
             C    | 東京            |      4
            (3 rows)

            """;

    private static final String MARIADB = """
            --------------
            select * from shop
            --------------

            +------+------------------+--------+
            | code | city             | budget |
            +------+------------------+--------+
            | NA   | Oslo | Øst, "x"  |   10.5 |
            | B    | NULL             |   NULL |
            | C    | 東京             |      4 |
            +------+------------------+--------+
            3 rows in set (0.000 sec)

            Bye
            """;

    private static final String SQLITE = """
            code  city             budget
            ----  ---------------  ------
            NA    Oslo | Øst, "x"  10.5
            B
            C     東京               4
            """;

    private static final String SQLCMD = """
            Changed database context to 'shop'.\r
            code,city                ,budget    \r
            ----,--------------------,----------\r
            NA  ,Oslo | Øst, "x"     ,      10.5\r
            B   ,NULL                ,      NULL\r
            C   ,東京                  ,         4\r
            \r
            (3 rows affected)\r
            """;

    private static final String SQL_PLUS_IN_PAGES = """

            code city\t\t      budget
            ---- -------------------- ----------
            NA   Oslo | Øst, "x"\t\t10.5
            B

            code city\t\t      budget
            ---- -------------------- ----------
            C    東京\t\t\t   4

            3 rows selected.

            SQL> spool off
            """;

    @ParameterizedTest
    @ValueSource(strings = {PSQL, MARIADB, SQLITE, SQLCMD, SQL_PLUS_IN_PAGES})
    void readsAToolsTableWithoutItsPadding(String text) {
        assertThat(lines(file(text))).isEqualTo(ROWS);
        assertThat(lines(file(text), "code", "budget")).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {" | ", ", ", ";", "\t"})
    void followsTheSeparatorThatTheToolWasGiven(String separator) {
        String text = " id~city  \n---~------\n  1~Oslo  \n  2~NULL  \n".replace("~", separator);
        assertThat(lines(file(text))).containsExactly("id|city", "1|Oslo", "2|null");
    }

    @Test
    void readsOneColumnAndNoRows() {
        assertThat(lines(file(" name \n------\n a\n b, c\n(2 rows)\n"))).containsExactly("name", "a", "b, c");
        assertThat(lines(file(" id | city \n----+------\n(0 rows)\n"))).containsExactly("id|city");
    }

    @Test
    void aLineThatIsOutOfStepIsABadRow() {
        assertThat(lines(file("id city\n-- ----\n10 Oslo\n2 Bern\n"), "id"))
                .last()
                .asString()
                .startsWith("line 4: the line doesn't fit");
        assertThat(lines(file("city         n\n------------ -\n東京都港区   4\n"), "n"))
                .last()
                .asString()
                .startsWith("line 3: the line doesn't fit");
    }

    @Test
    void aValueOfSeveralLinesFailsTheCount() {
        assertThatThrownBy(() -> lines(file(" id | note \n----+------\n  1 | a   +\n    | b\n(1 row)\n")))
                .hasMessageContaining("number of rows as 1");
    }

    @Test
    void leavesOtherFilesWithDashesAlone() {
        assertThat(lines(file("Shop list\n---- ----\nid,city\n1, Oslo\n2,Bern\n")))
                .containsExactly("id|city", "1| Oslo", "2|Bern");
        assertThat(lines(file("id,city\n--,----\n1,\" Oslo, NO\"\n"))).containsExactly("id|city", "1| Oslo, NO");
        assertThat(lines(file("id,city\n1 ,Oslo\n--,----\n"))).containsExactly("id|city", "1 |Oslo", "--|----");
    }
}
