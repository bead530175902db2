package dev.varve.files.format;

import static dev.varve.files.format.Samples.file;
import static dev.varve.files.format.Samples.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.files.content.FileRowReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderGuessTest {
    private static final String DATA = "North,1,2,3,4\nSouth,5,6,7,8\nWest,9,8,7,6\nEast,5,4,3,2\n";

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
                    Region,Sales,,Costs,~,Q1,Q2,Q1,Q2      ; line 1 to line 2; Region|Sales Q1|Sales Q2|Costs Q1|Costs Q2
                    Report~~Region,A,,B,~,x,y,x,y~,%,%,$,$ ; line 3 to line 5; Region|A x %|A y %|B x $|B y $
                    ,A,A,B,B~,2025,2026,2025,2026~Region,,,, ; line 1 to line 3; Region|A 2025|A 2026|B 2025|B 2026
                    Region,Sales,,,~,Home,,Away,~,,net,,net ; line 1 to line 3; Region|Sales Home|Sales Home net|Sales Away|Sales Away net
                    Region,,,,~,a,b,,~,,,c,d               ; line 1 to line 3; Region|a|b|c|d
                    ,Sales,,Costs,~,Home,,Away,~Region,a,b,c,d ; line 3  ; Region|a|b|c|d
                    Where,What,What,Why,Why~Region,a,b,c,d ; line 2      ; Region|a|b|c|d
                    Source,Bank~Region,2023,2024,2025,2026 ; line 2      ; Region|2023|2024|2025|2026
                    Ages~Region,1,2,3,4                    ; line 2      ; Region|1|2|3|4
                    Report,,,,~,a,b,c,d                    ; line 2      ; |a|b|c|d
                    """)
    void takesNoRowOfDataForTheHeader(String top, String where, String names) {
        SourceFile file = file(top.replace('~', '\n') + "\n" + DATA);
        try (FileRowReader table = file.open(List.of())) {
            assertThat(table.columns().headerLines()).isEqualTo(where);
        }
        List<String> guessed = lines(file);
        assertThat(guessed).startsWith(names, "North|1|2|3|4").hasSize(5);
        assertThat(lines(file, names.replaceFirst("^\\|", "").split("\\|"))).isEqualTo(guessed);
    }

    @Test
    void takesNoRowOfDataIntoTheHeader() {
        assertThat(lines(file(",name,score\nA,Ann,absent\nB,Bo,3\nC,Cy,4\n"))).hasSize(4);
        assertThat(lines(file("Region,Sales,,Costs,\n,Q1,Q2,Q1,Q2\nNowhere,,,,\n" + DATA)))
                .contains("Nowhere|null|null|null|null");
    }

    @Test
    void takesNoDetailsOfAnExportForNames() {
        assertThat(lines(file("Source,Bank\nLand,2026-01,2026-02\nNO,1,2\nCH,3,4\n")))
                .startsWith("Land|2026-01|2026-02");
    }

    @Test
    void needsNoFiguresWhereTheRowsAboveNameEveryColumn() {
        assertThat(lines(file("Name,Office,,\n,,Land,\n,,,Team\nAnn,Oslo,NO,a\nBo,Graz,AT,b\nCy,Bern,CH,c\n")))
                .startsWith("Name|Office|Land|Team", "Ann|Oslo|NO|a");
    }

    @Test
    void tellsWordsThatRecurFromNames() {
        assertThat(lines(file("Name,Office,,\n,City,Land,\n,,,Team\nAnn,Oslo,NO,a\nBo,Oslo,NO,b\nCy,Bern,CH,c\n")))
                .startsWith("Name|Office City|Office Land|Office Land Team", "Ann|Oslo|NO|a");
    }
}
