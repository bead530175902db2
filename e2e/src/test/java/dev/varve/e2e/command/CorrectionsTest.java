package dev.varve.e2e.command;

import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The commands {@code undo}, {@code forget} and {@code check}, and the surrogate keys after them. */
@ExtendWith(SharedVarve.class)
class CorrectionsTest {
    @Test
    void aJobIsUndoneOnceAndNamesTheKeysItLoses(VarveClient varve) {
        String name = Cities.entity(varve, "");
        varve.load(name, "id,city\n1,Oslo\n", day(1));
        JsonNode job = varve.load(name, "id,city\n1,Rome\n", day(2)).get("id");
        JsonNode dry =
                varve.load(name, "id,city\n1,Graz\n", day(3), "--dry-run").get("id");

        assertThat(varve.refusal("undo", dry)).contains("dry run");
        assertThat(varve.run("undo", job, "--dry-run").out()).contains("would remove the surrogate keys 2");
        assertThat(varve.rows(Cities.current(name))).containsExactly("1|Rome");

        assertThat(varve.json("undo", job).get("removed_keys")).hasToString("[2]");
        assertThat(varve.rows(Cities.current(name))).containsExactly("1|Oslo");
        assertThat(varve.json("jobs", job).get("state").asText()).isEqualTo("undone");
        assertThat(varve.refusal("undo", job)).contains("already undone");
    }

    @Test
    void aDryRunOfForgetErasesNothing(VarveClient varve) {
        String name = Cities.entity(varve, "");
        varve.load(name, "id,city\n1,Oslo\n2,Bern\n", day(1));

        JsonNode job = varve.json("forget", name, 1, "--dry-run");
        assertThat(job.get("removed").asLong()).isEqualTo(1);

        assertThat(varve.run("check", name).out()).contains("no differences");
        varve.load(name, "id,city\n1,Rome\n", day(2));
        assertThat(varve.rows(Cities.current(name))).containsExactly("1|Rome", "2|Bern");
    }

    @Test
    void numberingGoesOnAboveAdoptedKeysAlsoAfterAnUndoneLoad(VarveClient varve) {
        String name = Cities.entity(varve, "");
        varve.run("undo", varve.load(name, "id,city\n9,Graz\n", day(1)).get("id"));

        Path table = varve.file(".csv", "sk,id,city,since,until\n2,1,Oslo,2025-01-01,2025-03-01\n");
        varve.run("adopt", name, table, "--valid-from", "since", "--valid-to", "until", "--sk", "sk");

        assertThat(varve.rows("SELECT %1$s_sk, bg_isdeleted FROM cor.cor_en_%1$s ORDER BY 1".formatted(name)))
                .containsExactly("-1|f", "2|f", "3|t");
    }

    @Test
    void aRowThatTookTheNextKeyByHandHoldsUpNoLoad(VarveClient varve) {
        String name = Cities.entity(varve, "");
        varve.load(name, "id,city\n1,Oslo\n", day(1));
        varve.database().execute("UPDATE cor.cor_en_%1$s SET %1$s_sk = 2 WHERE id = 1".formatted(name));

        varve.load(name, "id,city\n2,Bern\n", day(2));

        assertThat(varve.rows(Cities.current(name))).containsExactly("1|Oslo", "2|Bern");
    }

    @Test
    void aRepairBringsBackTheUnknownMember(VarveClient varve) {
        String name = Cities.entity(varve, "");
        String table = "cor.cor_en_" + name;
        varve.load(name, "id,city\n1,Oslo\n", day(1));

        for (String edit : List.of("UPDATE " + table + " SET city = 'Rome'", "TRUNCATE " + table)) {
            varve.database().execute(edit);
            assertThat(varve.refusal("check", name)).contains("unknown member");
            varve.run("check", name, "--repair");
            assertThat(varve.rows("SELECT id, city FROM " + table + " ORDER BY id"))
                    .containsExactly("0|Unknown", "1|Oslo");
        }
    }
}
