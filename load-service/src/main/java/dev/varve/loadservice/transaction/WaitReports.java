package dev.varve.loadservice.transaction;

import dev.varve.platform.job.JobWatcher;
import dev.varve.platform.kafka.Bus;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import org.jspecify.annotations.Nullable;

/** Tells the queue whose lock a job waits for. When the wait ends, it reports the job as running that step. */
public record WaitReports(Bus bus, String step) implements JobWatcher.Listener {
    @Override
    public void waits(long job, @Nullable String why) {
        var unused = bus.send(
                why == null ? JobReport.of(job, JobState.RUNNING, step) : JobReport.of(job, JobState.WAITING, why));
    }
}
