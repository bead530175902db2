package dev.varve.platform.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.platform.database.Databases;
import dev.varve.testing.TestDatabase;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class CrashGuardTest {
    private final Jdbi database = Databases.open(TestDatabase.create());
    private final CrashGuard guard = new CrashGuard(database, "stg", "import worker");

    @Test
    void workFailsOnceFiveProcessesHaveDiedInItAndMayThenBeTriedAgain() {
        dieIn("job 1", 4);
        dieIn("job 2", 5);

        assertThat(guard.run("job 1", () -> "ran")).isEqualTo("ran");
        assertThatThrownBy(() -> guard.run("job 2", () -> "ran")).isInstanceOf(CrashGuard.KeepsCrashing.class);
        assertThat(guard.run("job 2", () -> "ran")).isEqualTo("ran");
    }

    /** A process that dies leaves its row behind. */
    private void dieIn(String work, int processes) {
        IntStream.range(0, processes).forEach(i -> new AttemptTable(database, "stg").begin(work, UUID.randomUUID()));
    }
}
