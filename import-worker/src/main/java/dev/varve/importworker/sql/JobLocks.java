package dev.varve.importworker.sql;

import dev.varve.platform.work.Retry;
import jakarta.inject.Singleton;

/** Keeps two workers from running one job, which Kafka hands out again when partitions move. */
@Singleton
public class JobLocks {
    private final StagingDatabase database;

    JobLocks(StagingDatabase database) {
        this.database = database;
    }

    public void holding(long job, Retry.Work work) throws Exception {
        database.jdbi().useHandle(handle -> {
            handle.execute("SELECT pg_advisory_lock(hashtext('varve job'), ?)", (int) job);
            try {
                work.run();
            } finally {
                handle.execute("SELECT pg_advisory_unlock(hashtext('varve job'), ?)", (int) job);
            }
        });
    }
}
