package dev.varve.platform.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.varve.model.json.Json;
import dev.varve.platform.database.Databases;
import dev.varve.platform.kafka.Bus;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Topic;
import dev.varve.testing.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class OutboxTest {
    private static final String SECRET = "ann@example.org";

    private final Jdbi database = Databases.open(TestDatabase.create());
    private final BlockingQueue<String> sent = new LinkedBlockingQueue<>();
    private final Bus bus = (topic, key, value) -> {
        sent.add(new String(value, StandardCharsets.UTF_8));
        return CompletableFuture.completedFuture(null);
    };
    private final List<JobReport> failures = new ArrayList<>();

    @BeforeEach
    void queueAJob() throws SQLException {
        database.useHandle(handle -> TestDatabase.queueJob(handle.getConnection(), 1, 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void sendsWhatIsCommittedInOrderAndWithoutItsTexts(int sentAtOnce) throws InterruptedException {
        try (Outbox outbox = new Outbox(database, "stg", bus, sentAtOnce)) {
            database.useTransaction(transaction -> {
                outbox.add(transaction, failure("rolled back"), 1, null);
                transaction.rollback();
            });
            database.useTransaction(transaction ->
                    IntStream.range(0, 20).forEach(i -> outbox.add(transaction, failure(SECRET + i), 1, null)));
            outbox.start();

            for (int i = 0; i < 20; i++) {
                String record = sent.take();
                assertThat(record).doesNotContain(SECRET);
                assertThat(fetch(record)).contains(failure(SECRET + i));
            }
        }
        assertThat(sent).isEmpty();
    }

    @Test
    void aMessageIsSentAtEachStartAndCountsUntilItsJobEnds() throws InterruptedException {
        add(failure(SECRET));
        String record = sendAtStart();
        assertThat(sendAtStart()).isEqualTo(record);

        database.useHandle(handle -> {
            handle.execute("UPDATE model.job SET ended_at = now()");
            new Outbox(database, "stg", bus).prune(handle);
        });

        assertThat(fetch(record)).isEmpty();
        assertThat(failures).isEmpty();
    }

    @Test
    void ofWholeMessagesOnlyProgressCounts() throws InterruptedException {
        JobReport progress = JobReport.of(1, JobState.RUNNING, "reading");

        assertThat(fetch(Json.write(progress))).contains(progress);
        assertThat(fetch(Json.write(failure("from the first release")))).isEmpty();
    }

    @Test
    void aMessageOfALaterFormatFailsItsJob() throws InterruptedException {
        add(failure(SECRET));
        database.useHandle(handle -> handle.execute("UPDATE stg.outbox SET payload = '{\"format\": 99}'"));

        assertThat(fetch(sendAtStart())).isEmpty();
        assertThat(failures).extracting(JobReport::job, JobReport::state).containsExactly(tuple(1L, JobState.FAILED));
    }

    private static JobReport failure(String why) {
        return JobReport.of(1, JobState.FAILED, why);
    }

    private void add(JobReport report) {
        database.useTransaction(transaction -> new Outbox(database, "stg", bus).add(transaction, report, 1, null));
    }

    private String sendAtStart() throws InterruptedException {
        try (Outbox outbox = new Outbox(database, "stg", bus)) {
            outbox.start();
            return sent.take();
        }
    }

    private Optional<JobReport> fetch(String record) throws InterruptedException {
        return new OutboxRecordFormat()
                .deserialize(Topic.JOB_REPORTS.kafkaName(), record.getBytes(StandardCharsets.UTF_8))
                .fetch(database, JobReport.class, failures::add);
    }
}
