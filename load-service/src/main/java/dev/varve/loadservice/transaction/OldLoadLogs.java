package dev.varve.loadservice.transaction;

import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Prunes {@code cor.load_log}, which is for users alone: Varve's counts and watermarks are kept elsewhere. */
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
            deleted = database.jdbi().withHandle(handle -> handle.execute("""
                    DELETE FROM cor.load_log WHERE id IN (
                        SELECT id FROM cor.load_log WHERE ended_at < now() - make_interval(secs => ?)
                        LIMIT ? FOR UPDATE SKIP LOCKED)""", keep.toSeconds(), AT_A_TIME));
        }
    }
}
