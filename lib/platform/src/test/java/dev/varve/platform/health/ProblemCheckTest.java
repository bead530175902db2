package dev.varve.platform.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.platform.concurrent.VitalThreads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.junit.jupiter.api.Test;

class ProblemCheckTest {
    @Test
    void aFailureIsDownWithItsCause() {
        HealthCheckResponse response = new ProblemCheck("database", () -> {
                    throw new SQLException("Connection to db:5432 refused", "08001");
                })
                .call();
        assertThat(response.getStatus()).isEqualTo(HealthCheckResponse.Status.DOWN);
        assertThat(response.getData().toString()).contains("db:5432 refused");
        assertThat(new ProblemCheck("database", Map::of).call().getStatus()).isEqualTo(HealthCheckResponse.Status.UP);
    }

    @Test
    void aServerThatHangsIsAskedOnce() throws InterruptedException {
        CountDownLatch answer = new CountDownLatch(1);
        Semaphore asked = new Semaphore(0);
        SharedProbe<Boolean> probe = new SharedProbe<>(Duration.ofMillis(20), () -> {
            asked.release();
            answer.await();
            return true;
        });
        assertThatThrownBy(probe::ask).isInstanceOf(TimeoutException.class);
        asked.acquire();
        assertThatThrownBy(probe::ask).isInstanceOf(TimeoutException.class);
        assertThat(asked.availablePermits()).isZero();
        answer.countDown();
    }

    @Test
    void anErrorIsADeathAndAnInterruptIsNone() {
        VitalThreads.watched("stopped", () -> {
                    throw new InterruptedException();
                })
                .run();
        assertThat(Thread.interrupted()).isTrue();
        VitalThreads.watched("overflowed", () -> {
                    throw new StackOverflowError();
                })
                .run();
        assertThat(VitalThreads.dead()).contains("overflowed").doesNotContain("stopped");
    }
}
