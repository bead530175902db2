package dev.varve.importworker.stream.read;

import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.state.SourcePartition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LagCheckTest {
    private static final StreamImport IMPORT =
            StreamImport.all(TestStream.model(BY_ID, "")).get(0);

    /** Read up to offset 10, of 20 that the topic had then. */
    private static final SourcePartition READ = new SourcePartition(7, "customer", "t", 0, 10, 20, false);

    @Test
    void aPartitionIsReadableUpToItsPresentEnd() {
        assertThat(check(holding("t", 0, 25), READ).readable()).containsExactly(READ.endingAt(25));
        assertThat(check(holding("t", 0, 25), READ).idle()).isFalse();
        assertThat(check(holding("t", 10, 10), READ).idle()).isTrue();
    }

    @Test
    void onlyANewImportMayStartPastOffsetZero() {
        TopicExtent two = new TopicExtent(
                "t", List.of(new TopicExtent.Partition(0, 3, 25), new TopicExtent.Partition(1, 4, 9)), null, false);
        StreamProgress awaiting = new StreamProgress(false, 0, false, List.of("customer"), List.of());

        assertThat(check(two).added()).extracting(SourcePartition::next).containsExactly(3L, 4L);
        assertThat(check(two, READ).added()).extracting(SourcePartition::next).containsExactly(0L);
        assertThat(LagCheck.of(IMPORT, awaiting, Map.of("customer", two)).added())
                .extracting(SourcePartition::next)
                .containsExactly(0L, 0L);
    }

    @Test
    void afterDeletedOffsetsTheSamePartitionGoesOn() {
        LagCheck check = check(holding("t", 15, 25), READ);

        assertThat(check.mustStop()).isTrue();
        assertThat(check.stopMessage()).contains("Offsets 10 to 14", "varve resume customer --skip-lost");
        assertThat(check.losses().get(0).resumeAt()).isEqualTo(READ.at(15).endingAt(25));
    }

    @Test
    void whereOffsetsStandForOtherRecordsANewPartitionGoesOn() {
        SourcePartition diverged = new SourcePartition(7, "customer", "t", 0, 10, 20, true);

        assertReplaced(check(holding("other", 0, 25), READ), "made anew");
        assertReplaced(check(holding("t", 0, 5), READ), "now ends at 5");
        assertReplaced(check(holding("t", 0, 25), diverged), "a new leader");
    }

    @Test
    void aDeletedTopicIsALossOnlyIfEventsWereUnread() {
        assertThat(check(TopicExtent.MISSING, READ).stopMessage()).contains("was deleted before");
        assertThat(check(TopicExtent.MISSING, READ.at(20)).losses()).isEmpty();
        assertThat(check(TopicExtent.MISSING, READ.at(20)).missingTopics()).containsExactly("customer");
    }

    @Test
    void aClusterOutOfReachIsNeitherALossNorIdle() {
        LagCheck check = check(TopicExtent.unknown("No answer.", true), READ);

        assertThat(check.problem()).isEqualTo("No answer.");
        assertThat(check.outage()).isTrue();
        assertThat(check.losses()).isEmpty();
        assertThat(check.missingTopics()).isEmpty();
        assertThat(check.idle()).isFalse();
    }

    private static void assertReplaced(LagCheck check, String cause) {
        assertThat(check.readable()).isEmpty();
        assertThat(check.stopMessage()).contains(cause);
        assertThat(check.losses().get(0).resumeAt())
                .extracting(SourcePartition::id, SourcePartition::next)
                .containsExactly(0, 0L);
    }

    private static TopicExtent holding(String topicId, long start, long end) {
        return new TopicExtent(topicId, List.of(new TopicExtent.Partition(0, start, end)), null, false);
    }

    private static LagCheck check(TopicExtent extent, SourcePartition... stored) {
        return LagCheck.of(
                IMPORT, new StreamProgress(false, 0, false, List.of(), List.of(stored)), Map.of("customer", extent));
    }
}
