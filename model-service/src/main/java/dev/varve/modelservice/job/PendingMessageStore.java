package dev.varve.modelservice.job;

import dev.varve.model.json.Json;
import dev.varve.model.value.BadValue;
import dev.varve.platform.kafka.MessageDeserializer;
import dev.varve.platform.kafka.UnreadableRecords;
import dev.varve.platform.staging.LoadFailure;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.LoadLog;
import dev.varve.protocol.message.Topic;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Reads the results that the workers have committed for open jobs, whether or not Kafka has delivered them yet. */
final class PendingMessageStore {
    private PendingMessageStore() {}

    /** What the job's error is going to quote. */
    record PendingError(long job, String text) {}

    /** One query reads all three places, so it misses no load failure that is just becoming a report. */
    static List<PendingError> errors(Handle handle) {
        return handle
                .createQuery("""
                        SELECT payload, true AS is_report FROM stg.messages WHERE topic = :reports
                        UNION ALL SELECT payload, true FROM cor.messages WHERE topic = :reports
                        UNION ALL SELECT document, false FROM cor.load_failures""")
                .bind("reports", Topic.JOB_REPORTS.kafkaName())
                .map((row, context) -> row.getBoolean("is_report")
                        ? errorOfReport(row.getString("payload"))
                        : errorOfLoad(Json.read(row.getString("payload"), LoadFailure.class)))
                .list()
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** The logs of the entity's batches below that number, oldest first. */
    static List<LoadLog> logsBefore(Handle handle, int entity, long batch) {
        return handle.select("""
                        SELECT payload FROM cor.messages JOIN model.job j ON j.id = job
                        WHERE topic = ? AND entity_id = ? AND ended_at IS NULL""", Topic.LOAD_LOGS.kafkaName(), entity).mapTo(String.class).list().stream()
                .flatMap(payload -> read(Topic.LOAD_LOGS, payload, LoadLog.class).stream())
                .filter(log -> log.batch() < batch)
                .sorted(Comparator.comparingLong(LoadLog::batch))
                .toList();
    }

    private static Optional<PendingError> errorOfReport(String payload) {
        return read(Topic.JOB_REPORTS, payload, JobReport.class)
                .filter(report -> report.state() == JobState.FAILED)
                .map(report -> new PendingError(report.job(), report.detail()));
    }

    private static Optional<PendingError> errorOfLoad(LoadFailure failure) {
        String key = failure.key() == null ? "" : " " + BadValue.quote(failure.key());
        return Optional.ofNullable(failure.reason()).map(reason -> new PendingError(failure.job(), reason + key));
    }

    /** A message that can't be read never reaches the queue. */
    private static <T> Optional<T> read(Topic topic, String payload, Class<T> type) {
        return UnreadableRecords.tryDecode(topic, () -> type.cast(MessageDeserializer.read(topic, payload)));
    }
}
