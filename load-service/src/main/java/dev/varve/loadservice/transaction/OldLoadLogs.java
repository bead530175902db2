package dev.varve.loadservice.transaction;

import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Deletes the load logs that are older than {@code varve.keep.load-logs}. */
@Singleton
class OldLoadLogs {
    private static final int AT_A_TIME = 10_000;

    private final LoadDatabase database;
    private final Duration keep;

    OldLoadLogs(LoadDatabase database, @ConfigProperty(name = "varve.keep.load-logs") Duration keep) {
        this.database = database;
        this.keep = keep;
    }

    @Scheduled(
            every = "${varve.prune-every}",
            concurrentExecution = Scheduled.ConcurrentExecution.SKIP,
            skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void prune() {
        int deleted = AT_A_TIME;
        while (deleted == AT_A_TIME) {
            deleted = database.inTransaction(
                    transaction -> new LoadLogTable(transaction.handle()).deleteOlderThan(keep, AT_A_TIME));
        }
    }
}
