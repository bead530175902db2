package dev.varve.e2e.job;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** A job whose batch PostgreSQL refuses fails with its cause, as if it had never run. */
@ExtendWith(SharedVarve.class)
class FailedJobsTest {
    private static final String SKIPS_BAD_ROWS =
            "imports: [{name: export, source: uploads, from: export.csv, bad_rows: reject}]";

    private final VarveClient varve;

    FailedJobsTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aRefusedFileNamesItsKeyAndLeavesNothing() {
        String name = Cities.entity(varve, SKIPS_BAD_ROWS);
        varve.load(name, export(Map.of()), day(1), "--clear");
        forbidAtlantis(name);

        assertThat(failedLoad(name, export(Map.of(7, "Rome", 77, "Atlantis")) + "x,Bern\n", 2)
                        .text())
                .contains("at the key '77'", "no_atlantis", "Nothing was changed");

        assertThat(varve.json("rejects", name)).isEmpty();
        assertThat(varve.load(name, export(Map.of(7, "Rome")), day(3), "--clear")
                        .path("inserted")
                        .asInt())
                .isOne();
        assertThat(varve.rows("SELECT bg_validfromtimestamp::date FROM cor.cor_en_" + name + " WHERE city = 'Rome'"))
                .containsExactly("2026-01-03");
        varve.run("check", name);
    }

    @Test
    @Timeout(45)
    void aRowThatNoPageHoldsFailsItsFile() {
        String name = fresh("wide");
        List<String> columns = IntStream.range(0, 500).mapToObj(n -> "p" + n).toList();
        varve.apply("entities: [{title: %s, properties: [{name: id, key: true}, {name: %s}]}]"
                .formatted(name, String.join("}, {name: ", columns)));
        String csv = "id," + String.join(",", columns) + "\n4711" + ("," + "x".repeat(20)).repeat(500) + "\n";

        assertThat(failedLoad(name, csv, 1).text()).contains("at the key '4711'", "row is too big");
    }

    @Test
    void aDeferredForeignKeyFailsUndoAndForgetWhichThenChangeNothing() {
        String name = Cities.entity(varve, SKIPS_BAD_ROWS);
        JsonNode job = varve.load(name, "id,city\n1,Oslo\nx,Bern\n", day(1)).get("id");
        String sales = fresh("sales");
        varve.database().execute("""
                CREATE TABLE public.%1$s (sk bigint CONSTRAINT of_mine REFERENCES cor.cor_en_%2$s INITIALLY DEFERRED);
                INSERT INTO public.%1$s VALUES (1)""".formatted(sales, name));

        assertThat(varve.refusal("undo", job, "--dry-run")).contains("of_mine", "at the key '1'");
        assertThat(varve.refusal("undo", job)).contains("of_mine");
        assertThat(varve.refusal("forget", name, 1)).contains("of_mine", "Nothing was changed");

        varve.run("check", name);
        assertThat(varve.json("rejects", name)).hasSize(1);
        varve.database().execute("DROP TABLE public." + sales);
        varve.run("undo", job);
        assertThat(varve.rows(Cities.current(name))).isEmpty();
        assertThat(varve.json("rejects", name)).isEmpty();
    }

    @Test
    void aRefusedRepairOfAChildFailsItsParentsJob() {
        String parent = Cities.entity(varve, "");
        String child = Cities.entity(varve, "relationships: [{to: " + parent + ", via: [id]}]");
        varve.load(child, "id,city\n1,Oslo\n2,Bern\n", day(1));
        varve.database()
                .execute("ALTER TABLE cor.cor_en_" + child + " ADD CONSTRAINT frozen CHECK (id <> 2) NOT VALID");

        assertThat(varve.refusal("load", parent, varve.file(".csv", "id,city\n1,a\n2,b\n"), "--at", day(1)))
                .contains("at the key '2'", "frozen");

        assertThat(varve.rows(Cities.current(parent))).isEmpty();
        varve.run("check", parent);
    }

    @Test
    void anExportThatWasComparedWithAFailedOneKeepsAllItsRows() throws Exception {
        String name = Cities.entity(varve, "");
        varve.load(name, export(Map.of()), day(1), "--clear");
        forbidAtlantis(name);
        String second = "entity = " + id(name) + " AND number = 2";
        CompletableFuture<CommandResult> failed;
        CompletableFuture<JsonNode> next;
        try (Connection user = varve.database().connect();
                Statement statement = user.createStatement()) {
            user.setAutoCommit(false);
            statement.execute("LOCK cor.cor_en_" + name);
            failed = Background.supply(() -> failedLoad(name, export(Map.of(7, "Rome", 77, "Atlantis")), 2));
            awaitBatch(name, 2);
            // The first release staged a file at once. Today's worker does so only behind a stream's batch.
            varve.database().execute("UPDATE stg.batch SET kind = 'EVENTS' WHERE " + second);
            next = Background.supply(() -> varve.load(name, export(Map.of(7, "Rome")), day(3), "--clear"));
            awaitBatch(name, 3);
            varve.database().execute("UPDATE stg.batch SET kind = 'FILE' WHERE " + second);
        }

        assertThat(failed.get().text()).contains("no_atlantis");
        assertThat(next.get().path("inserted").asInt()).isOne();
        assertThat(varve.rows(Cities.current(name))).hasSize(120).contains("7|Rome", "77|Oslo");
        varve.run("check", name);
    }

    @Test
    void aLoadFailsOnceFiveProcessesHaveDiedInIt() {
        String name = Cities.entity(varve, "");
        varve.database().execute("""
                INSERT INTO cor.attempt VALUES ('entity %1$s, batch 1', gen_random_uuid(), 4),
                                               ('entity %1$s, batch 2', gen_random_uuid(), 3)""".formatted(id(name)));

        assertThat(failedLoad(name, "id,city\n1,Oslo\n", 1).text()).contains("died in each of 5 attempts");

        varve.load(name, "id,city\n2,Bern\n", day(2));
        assertThat(varve.rows(Cities.current(name))).containsExactly("2|Bern");
    }

    /** Enough rows to join its import's chain. */
    private static String export(Map<Integer, String> cities) {
        return IntStream.range(0, 120)
                .mapToObj(id -> id + "," + cities.getOrDefault(id, "Oslo"))
                .collect(joining("\n", "id,city\n", "\n"));
    }

    private CommandResult failedLoad(String name, String csv, int day) {
        CommandResult outcome = varve.attempt("load", name, varve.file(".csv", csv), "--at", day(day), "--clear");
        assertThat(outcome.status()).as(outcome.text()).isOne();
        return outcome;
    }

    private void forbidAtlantis(String name) {
        varve.database()
                .execute("ALTER TABLE cor.cor_en_" + name + " ADD CONSTRAINT no_atlantis CHECK (city <> 'Atlantis')");
    }

    private String id(String name) {
        return eventually()
                .until(() -> varve.rows("SELECT id FROM stg.entity WHERE slug = '" + name + "'"), ids -> !ids.isEmpty())
                .get(0);
    }

    private void awaitBatch(String name, int number) {
        String query = "SELECT 1 FROM stg.batch WHERE entity = " + id(name) + " AND number = " + number;
        eventually().until(() -> !varve.rows(query).isEmpty());
    }
}
