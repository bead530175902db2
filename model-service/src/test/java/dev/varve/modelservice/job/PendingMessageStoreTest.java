package dev.varve.modelservice.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.json.Json;
import dev.varve.modelservice.job.PendingMessageStore.PendingError;
import dev.varve.platform.database.Databases;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.outbox.Outbox;
import dev.varve.platform.staging.LoadFailure;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.testing.TestDatabase;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class PendingMessageStoreTest {
    @Test
    void findsTheErrorsInBothOutboxesAndInLoadFailuresThatAreNotAnsweredYet() {
        Jdbi database = Databases.open(TestDatabase.create());
        Bus bus = (topic, key, value) -> CompletableFuture.completedFuture(null);
        LoadFailure failure = new LoadFailure(UUID.randomUUID(), 1, 4, 1, 1, "refused", "ann", List.of());
        database.useTransaction(transaction -> {
            new Outbox(database, "stg", bus).add(transaction, JobReport.of(1, JobState.FAILED, "import"), 1, null);
            new Outbox(database, "cor", bus).add(transaction, JobReport.of(2, JobState.FAILED, "apply"), 2, null);
            new Outbox(database, "stg", bus).add(transaction, JobReport.of(3, JobState.SUCCEEDED, "paused"), 3, null);
            transaction.execute("SET LOCAL session_replication_role = replica"); // so that it needs no entity
            transaction.execute("INSERT INTO cor.load_failure VALUES (1, ?, ?)", failure.id(), Json.write(failure));
        });

        List<PendingError> errors = database.withHandle(PendingMessageStore::errors);

        assertThat(errors)
                .containsExactlyInAnyOrder(
                        new PendingError(1, "import"),
                        new PendingError(2, "apply"),
                        new PendingError(4, "refused 'ann'"));
    }
}
