package dev.varve.e2e.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Drafting a model from a file, and trying an expression on it. */
@ExtendWith(SharedVarve.class)
class InitFromFileTest {
    private final VarveClient varve;

    InitFromFileTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void theModelLoadsItsFileAndLosesNothing() {
        Path file = varve.file(".csv", """
                Shops as of March
                name;shop_id;zip;branch;hotline;price;fee;open;grade;since;audit;seen;empty
                Ann;7;8000;01;+4144;1.234;5,00;yes;F;25.03.2026;03/04/2026;2026-03-25 00:00:00;
                Bo;8;3011;12;+4131;0,5;7,00;no;F;01.04.2026;05/06/2026;2026-04-01 00:00:00;
                """);
        String entity = file.getFileName().toString().replace(".csv", "");

        var written = varve.run("init", file);
        varve.apply(written.out());
        varve.run("load", entity, file);

        assertThat(written.text()).contains("zip stays text", "'01'", "'+4144'", "date_format");
        assertThat(written.out()).containsPattern("shop_id.*key: true");
        assertThat(varve.rows("""
                        SELECT zip, branch, hotline, price, pg_typeof(fee), open, grade, since, audit, seen, pg_typeof(empty)
                        FROM cor.cor_en_%s_current WHERE shop_id = 7""".formatted(entity)))
                .containsExactly("8000|01|+4144|1234|numeric|t|F|2026-03-25|03/04/2026|2026-03-25 00:00:00|text");
    }

    @Test
    void theKeyHasSeveralPartsWhereItMust() {
        String model = varve.run("init", varve.file(".csv", """
                        note,orderId,line_no,amount
                        a,1,1,5
                        b,1,2,6
                        c,2,1,7
                        """)).out();

        assertThat(model.lines().filter(line -> line.contains("key: true")))
                .satisfiesExactly(
                        first -> assertThat(first).contains("orderId"),
                        second -> assertThat(second).contains("line_no"));
    }

    @Test
    void anExpressionIsTriedOnAFilesFirstRows() {
        Path file = varve.file(".jsonl", "{\"city\": \"Oslo\"}\n{\"city\": \"Bern\"}\n");
        assertThat(varve.run("eval", "`city`.str.upper()", file).out()).contains("OSLO", "BERN");
    }
}
