package dev.varve.e2e.monitoring;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What goes with age, and what must not. Rows are backdated, and the test's Varve prunes every few seconds. */
@ExtendWith(SharedVarve.class)
class PruningTest {
    @Test
    void oldJobsLogsAndUploadsGoAndHistoryKeepsWhatItNeeds(VarveClient varve) {
        String name = fresh("p");
        varve.apply("""
                sources: [{name: %1$s, kafka: {format: debezium}}]
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: live, source: %1$s, from: %1$s}]
                """.formatted(name));
        varve.feed(name, List.of(TopicRecord.create(row("id", 2, "city", "Oslo"), day(1), 10)));
        String csv = "id,city\n1,Bern\n";
        long load = varve.load(name, csv, day(2)).path("id").asLong();
        varve.load(name, csv, day(3), "--dry-run");
        varve.refusal("load", name, varve.file(".csv", "id,city\nx,Graz\n"));
        varve.run("pause", name);
        varve.run("resume", name);
        JsonNode history = varve.json("history", name, 1);
        varve.database().execute("""
                UPDATE model.job SET ended_at = ended_at - interval '31 days' WHERE entity = '%1$s';
                UPDATE cor.load_log SET ended_at = ended_at - interval '31 days' WHERE entity = '%1$s';
                INSERT INTO model.upload (id, name, bytes, digest, created_at)
                VALUES (nextval('model.upload_id'), '%1$s', 0, '', now() - interval '61 minutes'),
                       (nextval('model.upload_id'), '%1$s', 1, '', now())""".formatted(name));
        varve.run("check", name);

        eventually().untilAsserted(() -> {
            assertThat(varve.rows("SELECT kind, state FROM model.job WHERE entity = '" + name + "' ORDER BY id"))
                    .containsExactly("STREAM|RUNNING", "LOAD|SUCCEEDED", "RESUME|SUCCEEDED", "CHECK|SUCCEEDED");
            assertThat(varve.rows("SELECT count(*) FROM cor.load_log WHERE entity = '" + name + "'"))
                    .containsExactly("1");
            assertThat(varve.rows("SELECT bytes FROM model.upload WHERE name = '" + name + "'"))
                    .containsExactly("1");
        });
        assertThat(varve.json("history", name, 1)).isEqualTo(history);
        assertThat(varve.rows("SELECT read FROM model.job WHERE kind = 'STREAM' AND entity = '" + name + "'"))
                .containsExactly("1");
        assertThat(MetricsScrape.of(varve).value("varve_jobs_ended_total{entity=%s,state=failed}", name))
                .isOne();
        assertThat(varve.load(name, csv, day(4), "--dry-run").path("warnings").toString())
                .contains("loaded before, by job " + load);
        varve.run("undo", load);
        assertThat(varve.rows("SELECT city FROM cor.cor_en_" + name + "_current"))
                .containsExactly("Oslo");
        varve.run("check", name);
        varve.database().execute("DELETE FROM model.upload WHERE name = '" + name + "'");
    }

    @Test
    @Tag("up")
    void aLargePostgresLogIsMovedAside(VarveClient varve) throws IOException {
        Path log = varve.data().resolve("logs/postgres.log");
        Files.writeString(log, "\n".repeat(21 << 20), StandardOpenOption.APPEND);
        eventually().until(() -> Files.size(log) < 1 << 20);
        Path former = log.resolveSibling("postgres.log.1");
        assertThat(Files.size(former)).isGreaterThan(20 << 20);
        Files.delete(former);
    }
}
