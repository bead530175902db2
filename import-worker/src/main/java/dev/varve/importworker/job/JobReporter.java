package dev.varve.importworker.job;

import dev.varve.platform.job.JobWatcher;
import dev.varve.platform.kafka.Bus;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import org.jspecify.annotations.Nullable;

/** Tells the queue how one job is getting on. After a wait for a lock, it shows the job's last step again. */
public final class JobReporter implements JobWatcher.Listener {
    private final long job;
    private final Bus bus;
    private JobReport last;

    public JobReporter(long job, Bus bus) {
        this.job = job;
        this.bus = bus;
        this.last = JobReport.of(job, JobState.QUEUED, "waiting until the import worker has room for it");
    }

    /** Notes that the job runs, without a report: most jobs end or name their first step before anyone would look. */
    synchronized void started() {
        last = JobReport.of(job, JobState.RUNNING, "starting");
    }

    synchronized void send(JobReport report) {
        last = report;
        var unused = bus.send(report); // the next report makes up for a lost one
    }

    @Override
    public synchronized void waits(long id, @Nullable String why) {
        var unused = bus.send(why == null ? last : JobReport.of(id, JobState.WAITING, why));
    }
}
