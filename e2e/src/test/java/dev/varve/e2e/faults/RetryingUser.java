package dev.varve.e2e.faults;

import static dev.varve.e2e.harness.VarveClient.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Repeats a command until it succeeds, since a request may meet a service that is away. */
record RetryingUser(VarveClient varve) {
    JsonNode insist(Object... words) {
        Object[] asJson = Stream.concat(Stream.of(words), Stream.of("--json")).toArray();
        CommandResult[] last = new CommandResult[1];
        eventually().pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
            last[0] = varve.attempt(asJson);
            assertThat(last[0].status()).as(last[0].text()).isZero();
        });
        return last[0].json();
    }

    /** The loads of that file of sites. */
    List<JsonNode> jobsOf(Path file) {
        return insist("jobs", "--entity", "site", "--limit", 100)
                .valueStream()
                .filter(job ->
                        job.path("file").asText().equals(file.getFileName().toString())
                                && job.path("kind").asText().equals("load"))
                .toList();
    }
}
