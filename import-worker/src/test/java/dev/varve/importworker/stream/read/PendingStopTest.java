package dev.varve.importworker.stream.read;

import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PendingStopTest {
    private static final SourcePartition FIRST = new SourcePartition(1, "customer", "t", 0, 0, 3, false);
    private static final SourcePartition SECOND = new SourcePartition(2, "customer", "t", 1, 0, 3, false);

    private final PendingStop stop = new PendingStop(
            new TestStream(TestBatchSize.DEFAULT, BY_ID, "").pipeline.reader(),
            Map.of(
                    "customer",
                    new TopicExtent(
                            "t",
                            List.of(new TopicExtent.Partition(0, 0, 3), new TopicExtent.Partition(1, 0, 3)),
                            null,
                            false)));

    @Test
    void otherPartitionsAreReadUpToTheMismatchedEventsTime() {
        ReceivedRecord mismatched = onDay(5, FIRST, 1);
        RecordBatch first = new RecordBatch(
                List.of(onDay(1, FIRST, 0), mismatched, onDay(2, FIRST, 2), onDay(4, SECOND, 0)),
                Map.of(FIRST, 3L, SECOND, 1L));

        RecordBatch held = stop.holdAt(new ModelMismatch(mismatched, "a column is gone"), first);
        assertThat(held.records())
                .extracting(ReceivedRecord::eventId)
                .containsExactly(new EventId(1, 0), new EventId(2, 0));
        assertThat(held.nextOffsets()).isEqualTo(Map.of(FIRST, 1L, SECOND, 1L));
        SourcePartition second = SECOND.at(1);
        assertThat(stop.unfinished(List.of(FIRST.at(1), second))).containsExactly(second);

        RecordBatch next = new RecordBatch(List.of(onDay(5, second, 1), onDay(6, second, 2)), Map.of(second, 3L));
        assertThat(stop.withoutLaterEvents(next).nextOffsets()).isEqualTo(Map.of(second, 2L));
        assertThat(stop.unfinished(List.of(FIRST.at(1), SECOND.at(2)))).isEmpty();
    }

    @Test
    void theEarliestMismatchGivesTheReason() {
        holdAt(onDay(5, FIRST, 0), "later");
        holdAt(onDay(3, SECOND, 0), "earlier");

        assertThat(stop.reason()).isEqualTo("earlier");
    }

    @Test
    void noPartitionIsReadBeyondWhereItEndedAtTheMismatch() {
        holdAt(onDay(5, FIRST, 0), "a column is gone");

        assertThat(stop.unfinished(List.of(SECOND.at(3).endingAt(100)))).isEmpty();
    }

    private void holdAt(ReceivedRecord record, String reason) {
        stop.holdAt(
                new ModelMismatch(record, reason), new RecordBatch(List.of(record), Map.of(record.partition(), 1L)));
    }

    private static ReceivedRecord onDay(int day, SourcePartition partition, long offset) {
        return new ReceivedRecord(
                partition, offset, CUSTOMER.write(day, "id", day).record());
    }
}
