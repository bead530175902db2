package dev.varve.importworker.job;

import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.json.Json;
import dev.varve.protocol.message.Answer;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;

/**
 * Holds the answer to each query until the model service fetches it. Answers may quote users' values, so they don't go
 * through Kafka, and are deleted after a minute.
 */
@Singleton
class AnswerTable {
    private final StagingDatabase database;

    AnswerTable(StagingDatabase database) {
        this.database = database;
    }

    void put(String question, Answer answer) {
        database.jdbi().useHandle(handle -> handle.execute("""
                INSERT INTO stg.answer (question, payload) VALUES (?, ?)
                ON CONFLICT (question) DO UPDATE SET payload = excluded.payload, at = now()""", question, Json.write(answer)));
    }

    @Scheduled(
            every = "${varve.prune-every}",
            concurrentExecution = Scheduled.ConcurrentExecution.SKIP,
            skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void prune() {
        database.jdbi()
                .useHandle(handle -> handle.execute("DELETE FROM stg.answer WHERE at < now() - interval '1 minute'"));
    }
}
