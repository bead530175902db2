package dev.varve.e2e.table;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a plan says of a reader's past comes true when the reader or its input changes. */
@Tag("long")
@ExtendWith(SharedVarve.class)
class ChangedInputsTest {
    private final VarveClient varve;
    private final String input = fresh("input");
    private final String reader = fresh("reader");

    ChangedInputsTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void eachChangeReachesTheWholePast() {
        applyInput("{name: a}, {name: b}");
        varve.load(input, "id,a,b\n1,x,01\n", day(1));
        varve.load(input, "id,a,b\n1,x,02\n", day(2));
        applyReader("{name: a}", "");
        readerBecomes("id, a", "1|x");

        assertThat(applyReader("{name: a}, {name: b}", "")).contains("filled for the whole past");
        readerBecomes("id, a, b", "1|x|01", "1|x|02");

        assertThat(applyInput("{name: b, was: a}, {name: a, was: b}")).contains("inputs of " + reader);
        readerBecomes("id, a, b", "1|01|x", "1|02|x");

        assertThat(applyInput("{name: b}, {name: a, type: integer}")).contains(input + ".a becomes integer");
        readerBecomes("id, a, b", "1|1|x", "1|2|x");

        assertThat(applyReader("{name: a}, {name: b}", ", mappings: {id: b}")).contains("the whole past");
        readerBecomes("id, a, b", "x|1|x", "x|2|x");

        assertThat(applyInput("{name: b}, {name: a, type: integer, scd: 1}")).contains(input + ".a gets scd 1");
        readerBecomes("id, a, b", "x|2|x");

        assertThat(applyInput("{name: b, key: true}, {name: a, type: integer}")).contains("what came from it goes");
        readerBecomes("id");
        varve.run("delete", reader, "--force");
    }

    private String applyInput(String properties) {
        String model = "entities: [{title: %s, properties: [{name: id, key: true}, %s]}]";
        return varve.apply(model.formatted(input, properties), "--force").out();
    }

    private String applyReader(String properties, String settings) {
        return varve.apply("""
                        sources: [{name: %1$s, entities: {}}]
                        entities:
                          - title: %1$s
                            properties: [{name: id, key: true}, %3$s]
                            imports: [{name: main, source: %1$s, from: %2$s%4$s}]
                        """.formatted(reader, input, properties, settings)).out();
    }

    private void readerBecomes(String columns, String... versions) {
        eventually()
                .untilAsserted(
                        () -> assertThat(varve.versions(reader, "id", columns)).containsExactly(versions));
    }
}
