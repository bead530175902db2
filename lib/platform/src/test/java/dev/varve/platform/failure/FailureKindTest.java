package dev.varve.platform.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureKindTest {
    @ParameterizedTest
    @CsvSource({
        "08006, OUTAGE",
        "53100, OUTAGE",
        "53300, OUTAGE",
        "25006, OUTAGE",
        "57P01, OUTAGE",
        ", OUTAGE",
        "40P01, CONFLICT",
        "40001, CONFLICT",
        "53200, OUT_OF_MEMORY",
        "54000, ROW",
        "22003, ROW",
        "23503, ROW",
        "P0001, ROW",
        "42501, OTHER",
        "42P01, OTHER",
        "57014, OTHER",
        "53400, OTHER",
        "X, OTHER"
    })
    void goesByTheSqlStateOfAnyCause(String state, FailureKind kind) {
        assertThat(FailureKind.of(new IllegalStateException(new SQLException("", state))))
                .isEqualTo(kind);
    }

    @Test
    void aJobGetsOneAttemptAtARowAndThreeAtMemory() {
        assertThat(attemptsUntilGivenUp(() -> {
                    throw new SQLException("", "23505");
                }))
                .isOne();
        assertThat(attemptsUntilGivenUp(() -> {
                    throw new OutOfMemoryError();
                }))
                .isEqualTo(3);
    }

    private static int attemptsUntilGivenUp(Retry.Work work) {
        AtomicInteger attempts = new AtomicInteger();
        assertThatThrownBy(() -> Retry.whileTransient(
                        "test",
                        () -> {
                            attempts.incrementAndGet();
                            work.run();
                        },
                        cause -> {}))
                .isInstanceOf(IllegalStateException.class);
        return attempts.get();
    }
}
