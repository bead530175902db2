package dev.varve.importworker.correction;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.reading.ErasedInputTable;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.KeyTraceStore;
import dev.varve.importworker.staging.Staging;
import dev.varve.model.Entity;
import dev.varve.model.json.Json;
import dev.varve.model.value.Times;
import dev.varve.platform.erasure.KeyQuotes;
import dev.varve.platform.erasure.TopicPurge;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@code varve forget}: erases a key from Varve's topics and from staging. The load then finds no versions
 * for the key, and removes its rows. An erasure can't be taken back, so that load is first rehearsed as a dry run.
 */
@Singleton
public record ForgetHandler(Staging staging, TopicPurge topics) implements TaskHandler<Task.Forget> {
    @Override
    public Class<Task.Forget> type() {
        return Task.Forget.class;
    }

    @Override
    public @Nullable String run(Task.Forget task, RunningJob job) throws ExecutionException, InterruptedException {
        long micros = Times.micros(task.at());
        if (job.dryRun()) {
            staging.correct(
                    job, StagedBatch.Kind.ERASURE, batch -> CorrectionStore.forget(batch, task.key(), micros, true));
            return null;
        }
        staging.rehearse(
                job, StagedBatch.Kind.ERASURE, batch -> CorrectionStore.forget(batch, task.key(), micros, true));
        KeyQuotes quotes = new KeyQuotes(task.key());
        List<String> warnings = topics.run(loadLog -> quotesKey(loadLog, quotes, job));
        staging.append(job.entity(), batch -> {
            CorrectionStore.forget(batch, task.key(), micros, false);
            ErasedInputTable.add(batch, task.key());
            KeyTraceStore.erase(batch, job.model(), quotes);
            batch.finish(new BatchWriter.Summary(job.id(), StagedBatch.Kind.ERASURE, false, 0, 0, warnings));
            return batch.number();
        });
        return null;
    }

    private static boolean quotesKey(String loadLog, KeyQuotes quotes, RunningJob job) {
        try {
            JsonNode log = Json.MAPPER.readTree(loadLog);
            // A log of an entity that has been deleted since may quote the key too.
            Entity logged = job.model().entity(log.path("entity").asText()).orElse(job.entity());
            return logged.id() == job.entity().id()
                    && Stream.of("differences", "warnings")
                            .flatMap(texts -> log.path(texts).valueStream())
                            .anyMatch(text -> quotes.foundIn(text.asText()));
        } catch (JsonProcessingException e) {
            return false; // it is no load log
        }
    }
}
