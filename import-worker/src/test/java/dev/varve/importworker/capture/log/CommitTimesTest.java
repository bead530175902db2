package dev.varve.importworker.capture.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class CommitTimesTest {
    private static final long SECOND = 1_000_000;
    private static final long NOW = 1_000 * SECOND;

    private final CommitTimes times = new CommitTimes(0);

    @Test
    void timesRiseInTheLogsOrderWhateverItsClockSays() {
        assertThat(commit(times, 100, NOW)).isEqualTo(NOW);
        assertThat(commit(times, 200, NOW)).isEqualTo(NOW + 1);
        assertThat(commit(times, 300, NOW - 5 * SECOND)).isEqualTo(NOW + 2);
        assertThat(commit(times, 400, NOW + 86_400 * SECOND)).isEqualTo(NOW + 3);
        assertThat(commit(times, 500, NOW + SECOND)).isEqualTo(NOW + SECOND);
    }

    @Test
    void aTransactionThatIsReadAgainGetsTheSameTime() {
        commit(times, 100, NOW);
        long first = commit(times, 200, NOW);

        assertThat(commit(new CommitTimes(times.before(offset(200))), 200, NOW)).isEqualTo(first);
        assertThat(times.before(offset(300))).isEqualTo(first);
    }

    @Test
    void aCommitInTheSecondOfASnapshotFollowsIt() {
        commit(times, 100, NOW);

        assertThat(times.reserve(NOW + 500)).isEqualTo(NOW + 500);
        assertThat(commit(times, 200, NOW)).isEqualTo(NOW + 501);
    }

    private static long commit(CommitTimes times, long position, long logged) {
        times.begin(logged, NOW, offset -> (Long) offset.get("pos") <= position);
        return times.latest();
    }

    private static Map<String, Object> offset(long position) {
        return Map.of("pos", position);
    }
}
