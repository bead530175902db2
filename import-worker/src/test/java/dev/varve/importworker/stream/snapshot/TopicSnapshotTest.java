package dev.varve.importworker.stream.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Which reads belong to a snapshot whose first read is not marked. */
class TopicSnapshotTest {
    @Test
    void readsWithPositionsOfTheirOwnAllCountEvenIfSomeShareATime() {
        SnapshotReadRun end = read(2, 51, 12, true);
        List<SnapshotReadRun> reads = List.of(read(0, 50, 10, false), read(1, 51, 11, false), end);
        assertThat(TopicSnapshot.endingWith(end, reads).runs()).isEqualTo(reads);
    }

    @Test
    void anInterruptedAttemptIsToldApartByItsPosition() {
        SnapshotReadRun interrupted = read(0, 50, 10, false);
        SnapshotReadRun again = read(1, 60, 20, false);
        SnapshotReadRun end = read(2, 61, 20, true);
        assertThat(TopicSnapshot.endingWith(end, List.of(interrupted, again, end))
                        .runs())
                .containsExactly(again, end);
    }

    @Test
    void theLastReadOfAllEndsAnotherTableAtItsLatestRead() {
        SnapshotReadRun end = read(1, 51, 20, false);
        List<SnapshotReadRun> reads = List.of(read(0, 50, 20, false), end, read(9, 90, 30, false));
        assertThat(TopicSnapshot.unmarkedEnd(lastOfAll("orders", 20), reads)).contains(end);
    }

    @Test
    void itEndsNeitherAnInterruptedAttemptNorAnotherConnectorsSnapshot() {
        List<SnapshotReadRun> reads = List.of(read(0, 50, 10, false), read(1, 51, 10, false));
        assertThat(TopicSnapshot.unmarkedEnd(lastOfAll("orders", 20), reads)).isEmpty();
        assertThat(TopicSnapshot.unmarkedEnd(lastOfAll("abroad.orders", 20), reads.subList(0, 1)))
                .isEmpty();
    }

    @Test
    void itDoesNotEndATableThatMarksItsStart() {
        SnapshotReadRun first =
                new SnapshotReadRun("topic", 1, "customer", 1, 0, 1, 50, 50, new byte[] {20}, true, false);
        assertThat(TopicSnapshot.unmarkedEnd(lastOfAll("orders", 20), List.of(first)))
                .isEmpty();
    }

    private static SnapshotReadRun lastOfAll(String table, int position) {
        return new SnapshotReadRun("topic", 2, table, 1, 5, 5, 60, 60, new byte[] {(byte) position}, false, true);
    }

    private static SnapshotReadRun read(long offset, long time, int position, boolean last) {
        return new SnapshotReadRun(
                "topic", 1, "customer", 1, offset, offset, time, time, new byte[] {(byte) position}, false, last);
    }
}
