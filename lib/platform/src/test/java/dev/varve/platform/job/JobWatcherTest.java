package dev.varve.platform.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.platform.database.Databases;
import dev.varve.testing.TestDatabase;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class JobWatcherTest {
    private static final String LOCK = "LOCK TABLE stg.attempt";

    private final Jdbi database = Databases.open(TestDatabase.create());
    private final JobWatcher watcher = new JobWatcher(database);
    private final Handle user = database.open();
    private final Semaphore permit = new Semaphore(1, true);
    private final CountDownLatch started = new CountDownLatch(1);
    private final AtomicInteger attempts = new AtomicInteger();
    private final FutureTask<Integer> blockedJob =
            new FutureTask<>(() -> watcher.run(1, permit, (job, why) -> {}, () -> {
                attempts.incrementAndGet();
                started.countDown();
                return database.inTransaction(transaction -> transaction.execute(LOCK));
            }));

    @BeforeEach
    void startAJobThatWaitsForAUsersLock() throws Exception {
        TestDatabase.queueJob(user.getConnection(), 1, 1);
        user.begin().execute(LOCK);
        watcher.start();
        new Thread(blockedJob).start();
        started.await();
    }

    @AfterEach
    void stop() {
        watcher.close();
        user.rollback().close();
    }

    @Test
    void itStepsAsideForAJobThatNeedsItsPermitAndStartsAgainOnceTheLockIsFree() throws Exception {
        assertThat(watcher.run(2, permit, (job, why) -> {}, () -> "ran")).isEqualTo("ran");
        assertThat(blockedJob).isNotDone();

        user.rollback();

        blockedJob.get();
        assertThat(attempts).hasValue(2);
    }

    @Test
    void aCancelEndsItWhileTheLockIsStillHeld() {
        database.useHandle(handle -> handle.execute("UPDATE model.job SET state = 'CANCELLED', ended_at = now()"));

        assertThatThrownBy(blockedJob::get).hasCauseInstanceOf(CancellationException.class);
        assertThat(permit.availablePermits()).isOne();
    }
}
