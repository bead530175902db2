package dev.varve.modelservice.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.json.Json;
import dev.varve.modelservice.workers.StreamStatus;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.LoadLog;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredJobTest {
    private final StoredJob load = queued(1, Job.Kind.LOAD);
    private final StoredJob stream = queued(1, Job.Kind.STREAM);

    @Test
    void aLogEndsAJobOnceAndLateReportsChangeNothing() {
        StoredJob ended = load.after(new JobReport(1, JobState.RUNNING, "reading", 0.5, 4L))
                .after(log(3, 10));

        assertThat(ended.after(log(3, 10))).isEqualTo(ended);
        assertThat(ended.after(new JobReport(1, JobState.RUNNING, "reading", 0.9, 9L)))
                .isEqualTo(ended);
        assertThat(ended.after(JobReport.of(1, JobState.FAILED, "late"))).isEqualTo(ended);
        assertThat(ShownJob.of(ended).toApi())
                .extracting(Job::state, Job::read, Job::inserted, Job::error, Job::progress)
                .containsExactly(JobState.SUCCEEDED, 10L, 10L, null, null);
    }

    @Test
    void aStreamCountsEachBatchOnce() {
        StoredJob job = stream.after(log(1, 10))
                .after(log(2, 5))
                .after(log(1, 10))
                .after(log(2, 5))
                .after(log(4, 1));

        assertThat(ShownJob.of(job).toApi())
                .extracting(Job::state, Job::read, Job::keysAdded)
                .containsExactly(JobState.RUNNING, 16L, 16L);
    }

    @Test
    void aStuckLoadShowsOnlyWhileBatchesWaitForIt() {
        ShownJob stuck =
                ShownJob.of(stream.after(log(1, 10)).after(JobReport.of(1, JobState.FAILED, "the table is locked")));

        assertThat(stuck.withStream(new StreamStatus(1, "running", null, 0L, 2, 0))
                        .toApi())
                .extracting(Job::state, Job::detail)
                .containsExactly(JobState.WAITING, "the table is locked");
        assertThat(stuck.withStream(new StreamStatus(1, "running", null, 0L, 1, 0))
                        .state())
                .isEqualTo(JobState.RUNNING);
    }

    @Test
    void aPausedStreamWaitsWithItsReason() {
        assertThat(ShownJob.of(stream)
                        .withStream(new StreamStatus(1, "paused", "by a rule", 7L, 0, 0))
                        .toApi())
                .extracting(Job::state, Job::detail, Job::lag)
                .containsExactly(JobState.WAITING, "paused: by a rule", 7L);
    }

    @Test
    void aJobBehindAStuckOneWaitsOnlyOnceItHasStarted() {
        var ahead = new JobLineStore.JobAhead(1, 9, true);
        StoredJob started = load.after(JobReport.of(1, JobState.RUNNING, "loading"));

        assertThat(ShownJob.of(load).behind(ahead))
                .extracting(ShownJob::state, ShownJob::detail)
                .containsExactly(JobState.QUEUED, "waiting behind job 9");
        assertThat(ShownJob.of(started).behind(ahead).state()).isEqualTo(JobState.WAITING);
    }

    @Test
    void anErrorThatAForgetReplacedIsHiddenUntilTheJobFailsWithIt() {
        JobStatus replaced = new JobStatus(JobState.RUNNING, null, null, "erased", null);
        StoredJob open = new StoredJob(load.definition(), replaced, load.counts(), load.findings())
                .after(JobReport.of(1, JobState.RUNNING, "loading"));

        assertThat(ShownJob.of(open).toApi().error()).isNull();
        assertThat(open.after(JobReport.of(1, JobState.FAILED, "the key 'ann'"))
                        .status()
                        .error())
                .isEqualTo("erased");
        assertThat(open.after(log(1, 1)).status().error()).isNull();
    }

    @Test
    void aLogFromBeforeKeysWereCountedGivesNoZeros() {
        Job job = ShownJob.of(load.after(Json.read("""
                {"id": "log", "job": 1, "entity": "e", "batch": 1, "removed": 1, "removed_keys": [7],
                 "differences": [], "warnings": []}""", LoadLog.class))).toApi();

        assertThat(job)
                .extracting(Job::keysAdded, Job::keysChanged, Job::keysDeleted, Job::removedKeysByEntity)
                .containsOnlyNulls();
        assertThat(job.removedKeys()).containsExactly(7L);
    }

    private static StoredJob queued(long id, Job.Kind kind) {
        return StoredJob.queued(JobDefinition.of(id, kind, null, false, "token"), List.of());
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
