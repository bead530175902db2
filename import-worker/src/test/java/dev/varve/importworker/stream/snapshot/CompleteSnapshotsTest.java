package dev.varve.importworker.stream.snapshot;

import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.pipeline.AtEachBatchSize;
import dev.varve.importworker.stream.pipeline.DebeziumTable;
import dev.varve.importworker.stream.pipeline.DebeziumTable.Sent;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.read.TestStream;

class CompleteSnapshotsTest {
    private static final String COMPLETE = "snapshots: complete";

    @AtEachBatchSize
    void withoutTheSettingASecondSnapshotOnlyWarns(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "");
        stream.feed(read("first", 1, 1), read("true", 1, 2), read("last", 1, 3));
        assertThat(stream.warnings()).isEmpty();

        stream.feed(read("first", 5, 1), read("last", 5, 3));

        assertThat(stream.current()).hasSize(3);
        assertThat(stream.warnings()).singleElement().asString().contains("new snapshot", COMPLETE);
    }

    @AtEachBatchSize
    void aSnapshotWaitsForItsReadsInOtherPartitions(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, COMPLETE);
        stream.feed(read("first", 1, 1), read("true", 1, 2), read("last", 1, 3));

        stream.feed(read("last", 5, 3), read("first", 5, 1).inPartition(1));

        assertThat(stream.history()).containsExactly("1|Oslo", "2|Oslo", "2|Oslo deleted @5", "3|Oslo");
    }

    @AtEachBatchSize
    void anInterruptedOrIncrementalSnapshotDeletesNothing(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, COMPLETE);
        stream.feed(
                read("first", 1, 1),
                read("true", 1, 2),
                read("last", 1, 3),
                read("incremental", 2, 1),
                read("first", 3, 1),
                read("true", 3, 2));
        assertThat(stream.current()).hasSize(3);

        stream.feed(read("first", 5, 1), read("last", 5, 3));

        assertThat(stream.current()).containsExactly("1|Oslo", "3|Oslo");
        assertThat(stream.warnings()).isEmpty();
    }

    @AtEachBatchSize
    void aRejectedReadKeepsItsKeyAliveOrAllKeysIfItsOwnIsUnknown(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID.replace("city", "size, type: integer"), COMPLETE);
        stream.feed(read("first", 1, 1), read("true", 1, 2), read("last", 1, 3));

        stream.feed(read("first", 3, 1), CUSTOMER.read("last", 3, "id", 3, "size", "no number"));
        assertThat(stream.current()).containsExactly("1|null", "3|null");

        stream.feed(CUSTOMER.read("first", 5, "id", "#3"), read("last", 5, 1));
        assertThat(stream.current()).containsExactly("1|null", "3|null");
        assertThat(stream.warnings()).singleElement().asString().contains("varve retry");
    }

    @AtEachBatchSize
    void aSnapshotOfEitherSideOfAJoinDeletesTheRowsThatItLacks(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(
                size,
                BY_ID,
                COMPLETE + ", joins: [{from: zone, as: z, left: zone, right: id}], mappings: {city: z.city}");
        DebeziumTable zone = new DebeziumTable("zone");
        stream.feed(
                zone.write(1, "id", 7, "city", "Oslo"),
                zone.write(1, "id", 8, "city", "Rome"),
                CUSTOMER.write(2, "id", 1, "zone", 7),
                CUSTOMER.write(2, "id", 2, "zone", 8),
                CUSTOMER.write(2, "id", 3, "zone", 7));

        stream.feed(
                zone.read("last_in_data_collection", 5, "id", 7, "city", "Oslo"),
                CUSTOMER.read("first_in_data_collection", 5, "id", 1, "zone", 7),
                CUSTOMER.read("last", 5, "id", 2, "zone", 8));

        assertThat(stream.current()).containsExactly("1|Oslo", "2|null");
    }

    private static Sent read(String marker, int day, int id) {
        return CUSTOMER.read(marker, day, "id", id, "city", "Oslo");
    }
}
