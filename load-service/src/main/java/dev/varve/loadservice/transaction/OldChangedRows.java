package dev.varve.loadservice.transaction;

import dev.varve.loadservice.table.ChangedRowTable;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Bounds what is kept for mirrors and readers. One that is further behind than this takes its table afresh. */
@Singleton
class OldChangedRows {
    private static final Duration AGE = Duration.ofDays(7);
    private static final long ROWS_AN_ENTITY = 10_000_000;

    private final LoadDatabase database;

    OldChangedRows(LoadDatabase database) {
        this.database = database;
    }

    @Scheduled(
            every = "${varve.prune-every}",
            concurrentExecution = Scheduled.ConcurrentExecution.SKIP,
            skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void prune() {
        database.useTransaction(transaction -> new ChangedRowTable(transaction.handle()).prune(AGE, ROWS_AN_ENTITY));
    }
}
