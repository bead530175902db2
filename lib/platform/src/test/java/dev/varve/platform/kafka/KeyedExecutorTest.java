package dev.varve.platform.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.platform.concurrent.KeyedExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class KeyedExecutorTest {
    @Test
    void oneKeyRunsInOrderAndHoldsUpNoOther() throws Exception {
        List<String> ran = new ArrayList<>();
        try (KeyedExecutor lanes = new KeyedExecutor("test", Duration.ZERO)) {
            CountDownLatch release = new CountDownLatch(1);
            CompletableFuture<Void> first = lanes.submit("a", () -> {
                release.await();
                ran.add("a1");
            });
            CompletableFuture<Void> second = lanes.submit("a", () -> ran.add("a2"));

            lanes.submit("b", () -> ran.add("b")).get();
            release.countDown();
            CompletableFuture.allOf(first, second).get();
        }
        assertThat(ran).containsExactly("b", "a1", "a2");
    }

    @Test
    void workThatAShutdownCutsShortIsNeverDone() throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        KeyedExecutor lanes = new KeyedExecutor("test", Duration.ofMillis(1));
        CompletableFuture<Void> running = lanes.submit("a", () -> {
            started.countDown();
            new CountDownLatch(1).await();
        });
        CompletableFuture<Void> queued = lanes.submit("a", () -> {});
        started.await();

        lanes.close();

        assertThat(List.of(running, queued, lanes.submit("a", () -> {}))).noneMatch(CompletableFuture::isDone);
    }
}
