package dev.varve.platform.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class KeyedExecutorTest {
    private final BlockingQueue<String> acknowledged = new LinkedBlockingQueue<>();
    private final CountDownLatch started = new CountDownLatch(1);
    private final CountDownLatch release = new CountDownLatch(1);

    @Test
    void aBlockedKeyKeepsItsOrderAndHoldsUpNoOtherHoweverMuchQueuesBehindIt() throws InterruptedException {
        try (KeyedExecutor executor = new KeyedExecutor("test", Duration.ZERO)) {
            executor.submit("a", this::block, acknowledge("a0"));
            IntStream.range(1, 5_000).forEach(i -> executor.submit("a", () -> {}, acknowledge("a" + i)));
            executor.submit("b", () -> {}, acknowledge("b"));

            assertThat(acknowledged.take()).isEqualTo("b");
            release.countDown();
            for (int i = 0; i < 5_000; i++) {
                assertThat(acknowledged.take()).isEqualTo("a" + i);
            }
        }
    }

    @Test
    void workThatFailsIsAcknowledgedAndItsKeyGoesOn() throws InterruptedException {
        try (KeyedExecutor executor = new KeyedExecutor("test", Duration.ZERO)) {
            executor.submit(
                    "a",
                    () -> {
                        throw new IOException("broken");
                    },
                    acknowledge("failed"));
            executor.submit("a", () -> {}, acknowledge("next"));

            assertThat(List.of(acknowledged.take(), acknowledged.take())).containsExactly("failed", "next");
        }
    }

    @Test
    void workThatAShutdownCutsShortOrPreventsIsNeverAcknowledged() throws InterruptedException {
        KeyedExecutor executor = new KeyedExecutor("test", Duration.ofMillis(1));
        executor.submit("a", this::block, acknowledge("running"));
        executor.submit("a", () -> {}, acknowledge("queued"));
        started.await();

        executor.close();
        executor.submit("a", () -> {}, acknowledge("late"));

        assertThat(acknowledged).isEmpty();
    }

    private void block() throws InterruptedException {
        started.countDown();
        release.await();
    }

    private Runnable acknowledge(String message) {
        return () -> acknowledged.add(message);
    }
}
