package dev.varve.modelservice.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.json.Json;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.LoadLog;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredJobTest {
    private final StoredJob load = new StoredJob(1, Job.Kind.LOAD, null, false, "token");
    private final StoredJob stream = new StoredJob(1, Job.Kind.STREAM, null, false, "token");

    @Test
    void aLogEndsAJobOnceAndLateReportsChangeNothing() {
        load.take(new JobReport(1, JobState.RUNNING, "reading", 0.5, 4L));
        assertThat(load.take(log(3, 10))).isTrue();
        assertThat(load.take(log(3, 10))).isFalse();
        assertThat(load.take(new JobReport(1, JobState.RUNNING, "reading", 0.9, 9L)))
                .isFalse();
        assertThat(load.take(JobReport.of(1, JobState.FAILED, "late"))).isFalse();

        assertThat(load.view())
                .extracting(Job::state, Job::read, Job::inserted, Job::error, Job::progress)
                .containsExactly(JobState.SUCCEEDED, 10L, 10L, null, null);
    }

    @Test
    void aStreamCountsEachBatchOnce() {
        List.of(log(1, 10), log(2, 5), log(1, 10), log(2, 5), log(4, 1)).forEach(stream::take);

        assertThat(stream.view())
                .extracting(Job::state, Job::read, Job::keysAdded)
                .containsExactly(JobState.RUNNING, 16L, 16L);
    }

    @Test
    void aStuckLoadShowsOnlyWhileBatchesWaitForIt() {
        stream.take(log(1, 10));
        stream.take(JobReport.of(1, JobState.FAILED, "the table is locked"));

        assertThat(stream.view(new StreamStatusStore.Stream("running", null, 0L, 2, 0), List.of()))
                .extracting(Job::state, Job::detail)
                .containsExactly(JobState.WAITING, "the table is locked");
        assertThat(stream.view(new StreamStatusStore.Stream("running", null, 0L, 1, 0), List.of())
                        .state())
                .isEqualTo(JobState.RUNNING);
    }

    @Test
    void aPausedStreamWaitsWithItsReason() {
        assertThat(stream.view(new StreamStatusStore.Stream("paused", "by a rule", 7L, 0, 0), List.of()))
                .extracting(Job::state, Job::detail, Job::lag)
                .containsExactly(JobState.WAITING, "paused: by a rule", 7L);
    }

    @Test
    void aLogFromBeforeKeysWereCountedGivesNoZeros() {
        load.take(Json.read("""
                {"id": "log", "job": 1, "entity": "e", "batch": 1, "removed": 1, "removed_keys": [7],
                 "differences": [], "warnings": []}""", LoadLog.class));

        assertThat(load.view())
                .extracting(Job::keysAdded, Job::keysChanged, Job::keysDeleted, Job::removedKeysByEntity)
                .containsOnlyNulls();
        assertThat(load.view().removedKeys()).containsExactly(7L);
    }

    private static LoadLog log(long batch, long rows) {
        return new LoadLog(
                "log",
                LoadLog.Kind.LOAD,
                1,
                "e",
                1,
                batch,
                batch,
                1,
                false,
                Instant.EPOCH,
                Instant.EPOCH,
                rows,
                0,
                rows,
                0L,
                0L,
                rows,
                0,
                0,
                0,
                0,
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
    }
}
