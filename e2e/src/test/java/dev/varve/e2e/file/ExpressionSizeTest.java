package dev.varve.e2e.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Batches that don't fit in one Kafka message. */
@ExtendWith(SharedVarve.class)
class ExpressionSizeTest {
    private static final int ROWS = 2_000;

    @Test
    void resultsLargerThanAMessageArriveWhole(VarveClient varve) {
        String entity = entity(varve, "`word`.str.ljust(10000, 'x')");

        varve.load(entity, file(""), VarveClient.day(1));

        assertThat(varve.rows("SELECT count(*) FROM cor.cor_en_%s_current WHERE result = rpad(id::text, 10000, 'x')"
                        .formatted(entity)))
                .containsExactly(Integer.toString(ROWS));
    }

    @Test
    void inputsLargerThanAMessageArriveWhole(VarveClient varve) {
        String entity = entity(varve, "`word`.str.rstrip('x')");

        varve.load(entity, file("x".repeat(10_000)), VarveClient.day(1));

        assertThat(varve.rows("SELECT count(*) FROM cor.cor_en_%s_current WHERE result = id::text".formatted(entity)))
                .containsExactly(Integer.toString(ROWS));
    }

    private static String entity(VarveClient varve, String expression) {
        String name = VarveClient.fresh("wide");
        varve.apply("""
                entities:
                  - title: %s
                    properties:
                      - {name: id, type: integer, key: true}
                      - {name: word}
                      - {name: result, expression: "%s"}
                """.formatted(name, expression));
        return name;
    }

    private static String file(String padding) {
        return IntStream.range(0, ROWS)
                .mapToObj(id -> id + "," + id + padding + "\n")
                .collect(Collectors.joining("", "id,word\n", ""));
    }
}
