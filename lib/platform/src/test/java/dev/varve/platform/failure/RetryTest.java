package dev.varve.platform.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

class RetryTest {
    @Test
    void repeatsUntilTheWorkSucceedsAndTellsEachCause() throws InterruptedException {
        List<String> causes = new ArrayList<>();

        Retry.untilDone(
                "test",
                () -> {
                    if (causes.size() < 2) {
                        throw new IllegalStateException(new SQLException("down\nDetail: a user's value"));
                    }
                },
                causes::add);

        assertThat(causes).hasSize(2).containsOnly("java.sql.SQLException: down");
    }

    @Test
    void anInterruptEndsItEvenInsideAnotherException() {
        assertThatThrownBy(() -> Retry.untilDone("test", () -> {
                    throw new IllegalStateException(new InterruptedException());
                }))
                .isInstanceOf(InterruptedException.class);
    }

    @Test
    void onlyAServersTroublePasses() {
        assertThat(List.of(
                        new SQLException("deadlock", "40P01"),
                        new SQLException("shutting down", "57P01"),
                        new IllegalStateException(new TimeoutException())))
                .allMatch(FailureKind::isTransient);
        assertThat(List.of(new SQLException("unique", "23505"), new IllegalStateException()))
                .noneMatch(FailureKind::isTransient);
    }
}
