package dev.varve.e2e.command;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Changing the model with {@code plan}, {@code apply} and {@code delete}. */
@ExtendWith(SharedVarve.class)
class ApplyTest {
    private static final String VERSION = "SELECT version FROM model.current_version";

    @Test
    void aPlanChangesNothingAndASecondApplyMakesNoVersion(VarveClient varve) {
        String name = fresh("city");
        Path model = varve.file(".yaml", Cities.model(name, "description: '${PLACE}'"));
        Map<String, String> variables = Map.of("PLACE", "by the sea");
        List<String> before = varve.rows(VERSION);

        assertThat(varve.refusal("plan", model)).contains("PLACE");
        assertThat(varve.attemptWith(variables, "plan", model).out())
                .contains("+ entity " + name, "CREATE TABLE", "Plan: ");
        assertThat(varve.rows(VERSION)).isEqualTo(before);

        assertThat(varve.attemptWith(variables, "apply", model).status()).isZero();
        List<String> after = varve.rows(VERSION);
        String exported = varve.run("export").out();
        assertThat(exported).contains(name, "by the sea");
        assertThat(varve.apply(exported).out()).startsWith("No changes");
        assertThat(varve.rows(VERSION)).isEqualTo(after);
        assertThat(varve.run("export", "--version", before.get(0)).out()).doesNotContain(name);
    }

    @Test
    void appliesAtTheSameTimeAllTakeEffect(VarveClient varve) {
        List<String> names = Stream.generate(() -> fresh("city")).limit(4).toList();
        names.stream()
                .map(name -> Background.supply(() -> varve.apply(Cities.model(name, ""))))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(varve.run("export").out()).contains(names);
        assertThat(names)
                .allSatisfy(name -> assertThat(varve.rows(Cities.current(name))).isEmpty());
    }

    @Test
    void aLossNeedsForce(VarveClient varve) {
        String name = Cities.entity(varve, "");
        varve.load(name, "id,city\n1,Oslo\n", day(1));
        String without = Cities.model(name, "").replace(", {name: city}", "");

        assertThat(varve.refusal("apply", varve.file(".yaml", without)))
                .contains("- property " + name + ".city", "--force");
        assertThat(varve.rows(Cities.current(name))).containsExactly("1|Oslo");
        varve.apply(without, "--force");
        assertThat(varve.json("preview", name)).hasToString("[{\"id\":\"1\"}]");
    }

    @Test
    void aFailedMigrationLeavesTheModelAndSpendsItsNumber(VarveClient varve) {
        String name = fresh("city");
        Path model = varve.file(".yaml", Cities.model(name, ""));
        varve.database().execute("CREATE TABLE cor.cor_en_" + name + " (mine int)");
        List<String> before = varve.rows(VERSION);

        CommandResult failed = varve.attempt("apply", model, "--json");
        assertThat(failed.status()).isOne();
        assertThat(failed.json().at("/job/error").asText()).contains(name);
        assertThat(varve.rows(VERSION)).isEqualTo(before);
        String spent = varve.rows("SELECT max(number) FROM model.version").get(0);

        varve.database().execute("DROP TABLE cor.cor_en_" + name);
        varve.run("apply", model);
        assertThat(varve.rows(VERSION)).containsExactly(Integer.toString(Integer.parseInt(spent) + 1));
        assertThat(varve.refusal("export", "--version", spent)).contains("No model version " + spent);
    }

    @Test
    void deletingNamesWhatIsInTheWayAndEndsTheStream(VarveClient varve) {
        String parent = Cities.stream(varve);
        String child = Cities.entity(varve, "relationships: [{to: " + parent + ", via: [id]}]");
        varve.load(child, "id,city\n1,Oslo\n", day(1));

        assertThat(varve.refusal("delete", parent, "--force")).contains(child);
        assertThat(varve.refusal("delete", child)).contains("has rows", "--force");
        varve.run("delete", child, "--force");
        assertThat(varve.refusal("delete", parent)).contains("the import 'live'", "--force");
        varve.run("delete", parent, "--force");

        assertThat(varve.rows("SELECT to_regclass('cor.cor_en_" + parent + "')"))
                .containsExactly("null");
        JsonNode jobs = varve.json("jobs", "--entity", parent);
        assertThat(jobs.findValuesAsText("kind")).containsExactly("delete", "stream");
        assertThat(jobs.findValuesAsText("state")).containsExactly("succeeded", "cancelled");
    }

    @Test
    void aDatabaseThatCannotBeCapturedIsRefused(VarveClient varve) {
        String name = fresh("shop");
        varve.secret(name, "wrong");
        Path model = varve.file(".yaml", """
                sources:
                  - name: %s
                    postgres: {host: 127.0.0.1, port: %d, database: postgres, user: %s, password_secret: %1$s}
                """.formatted(
                        name, varve.database().port(), varve.database().user()));

        assertThat(varve.refusal("apply", model)).contains(name, "password");
        assertThat(varve.run("export").out()).doesNotContain(name);
    }
}
