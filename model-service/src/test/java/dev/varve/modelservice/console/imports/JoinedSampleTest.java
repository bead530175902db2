package dev.varve.modelservice.console.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.mapping.join.JoinEquality;
import dev.varve.model.Source;
import dev.varve.protocol.message.Query;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JoinedSampleTest {
    private static final List<Long> LINES = List.of(2L, 3L, 4L);
    private static final List<ImportInput> PARTS = List.of(
            ImportInput.primary("people")
                    .with(new Query.Sample(LINES, Map.of("town_id", Arrays.asList("10.0", "20", null)))),
            new ImportInput(
                    "towns",
                    "town",
                    "town_id",
                    "id",
                    false,
                    new Query.Sample(
                            LINES,
                            Map.of("id", Arrays.asList(null, "20", "10"), "name", List.of("None", "Rome", "Oslo")))));

    @Test
    void findsThePartnersThatTheImportFinds() {
        assertThat(towns(JoinEquality.of(Source.Files.DEFAULT))).containsExactly("Oslo", "Rome", null);
        assertThat(towns(JoinEquality.EXACT)).containsExactly(null, "Rome", null);
    }

    private static List<String> towns(JoinEquality equality) {
        return JoinedSample.of(PARTS, equality).columns().get("town.name");
    }
}
