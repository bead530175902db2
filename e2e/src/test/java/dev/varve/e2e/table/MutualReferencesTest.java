package dev.varve.e2e.table;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.ExternalProgram;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs the model with which docs/model.md gets round a cycle of relationships. */
@ExtendWith(SharedVarve.class)
class MutualReferencesTest {
    @Test
    void aThirdEntityLinksEachStoreToItsManagerOfTheTime(VarveClient varve) throws IOException {
        String prefix = fresh("m");
        String section = StringUtils.substringAfter(
                Files.readString(ExternalProgram.ROOT.resolve("docs/model.md")),
                "#### Entities that refer to each other");
        varve.apply(StringUtils.substringBetween(section, "```yaml", "```")
                .replaceAll("(title: |to: |from: |source: |name: (?=core))", "$1" + prefix + "_"));

        varve.load(prefix + "_store", "id,city,manager_id\n1,Oslo,a\n", day(1));
        varve.load(prefix + "_staff", "id,name,store_id\na,Ida,1\nb,Jon,1\n", day(1));
        varve.load(prefix + "_store", "id,city,manager_id\n1,Oslo,b\n", day(2));
        varve.load(prefix + "_store", "id,city,manager_id\n1,Bergen,b\n", day(3));

        String managers = """
                SELECT city, name FROM cor.cor_en_%1$s_store_manager link
                JOIN cor.cor_en_%1$s_store USING (%1$s_store_sk) JOIN cor.cor_en_%1$s_staff USING (%1$s_staff_sk)
                WHERE %1$s_store_manager_sk > 0 ORDER BY link.bg_validfromtimestamp""".formatted(prefix);
        eventually()
                .untilAsserted(
                        () -> assertThat(varve.rows(managers)).containsExactly("Oslo|Ida", "Oslo|Jon", "Bergen|Jon"));
        varve.run("delete", prefix + "_store_manager", "--force");
    }
}
