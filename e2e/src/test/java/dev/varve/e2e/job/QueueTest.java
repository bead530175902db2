package dev.varve.e2e.job;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.HeldLock;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What {@code varve jobs} and {@code varve wait} say of streams and of jobs that are held up. */
@ExtendWith(SharedVarve.class)
class QueueTest {
    @Test
    void aStreamIsOneJobAndWaitCountsItsRejects(VarveClient varve) {
        String name = Cities.stream(varve);
        varve.kafka()
                .produce(
                        name,
                        List.of(
                                TopicRecord.create(row("id", 1, "city", "Oslo"), day(1), 10),
                                new TopicRecord(null, "{not json"),
                                TopicRecord.update(row("id", 1, "city", "Rome"), day(2), 20)));

        assertThat(varve.run("wait", name).out()).contains("All is loaded; 1 row rejected (" + name + " 1)");
        assertThat(varve.attempt("wait", name, "--strict").status()).isOne();

        JsonNode job = varve.json("jobs", "--entity", name).get(0);
        assertThat(List.of("state", "read", "rejected", "inserted", "lag"))
                .map(field -> job.get(field).asText())
                .containsExactly("running", "3", "1", "2", "0");
        assertThat(varve.json("rejects", name).findValuesAsText("data"))
                .singleElement()
                .asString()
                .contains("{not json");
        assertThat(varve.run("history", name, 1).out()).contains("topic " + name + ", partition 0, offset 2");
        assertThat(varve.refusal("cancel", job.get("id"))).contains("varve pause " + name);
    }

    @Test
    void aPausedStreamNeitherHangsAWaitNorHidesTheRest(VarveClient varve) {
        String paused = Cities.stream(varve);
        String other = Cities.stream(varve);
        List<TopicRecord> events = List.of(TopicRecord.create(row("id", 1, "city", "Oslo"), day(1), 10));
        varve.run("pause", paused);
        try {
            varve.kafka().produce(paused, events);
            varve.kafka().produce(other, events);

            assertThat(varve.refusal("wait", paused, other))
                    .contains("All is loaded but", paused + " has 1 event to read (paused")
                    .doesNotContain(other);
            assertThat(varve.rows(Cities.current(other))).containsExactly("1|Oslo");
            assertThat(varve.json("jobs", "--entity", paused, "--open").findValuesAsText("state"))
                    .containsExactly("waiting");
        } finally {
            varve.run("resume", paused);
        }
        varve.run("wait", paused);
        assertThat(varve.rows(Cities.current(paused))).containsExactly("1|Oslo");
    }

    @Test
    void aHeldJobTimesAWaitOutAndCanBeCancelled(VarveClient varve) throws SQLException {
        String name = Cities.entity(varve, "");
        CompletableFuture<CommandResult> load;
        try (var unused = HeldLock.onUploads(varve)) {
            load = Background.supply(
                    () -> varve.attempt("load", name, varve.file(".csv", "id,city\n1,Oslo\n"), "--json"));
            String job = Cities.awaitOpenJob(varve, name);
            assertThat(varve.refusal("wait", name, "--timeout", 0)).contains("timed out: job " + job);

            varve.run("cancel", job);
            // The entity's next job shows that the cancelled one has stopped.
            varve.run("check", name);
        }

        assertThat(load.join().status()).isOne();
        assertThat(load.join().json().get("state").asText()).isEqualTo("cancelled");
        assertThat(varve.rows(Cities.current(name))).isEmpty();
    }
}
