package dev.varve.importworker.stream.read;

import static dev.varve.importworker.stream.read.BatchStagerTest.city;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.model.Entity;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** What keeps a batch from committing, and how a stream goes on after a loss or a failure. */
class StreamStoreTest {
    private final StoredStream stream = new StoredStream("");
    private final int importId = stream.streamImport.id();
    private final Jdbi jdbi = stream.staging.database().jdbi();

    @Test
    void aBatchThatTwoWorkersReadCommitsOnce() throws InterruptedException {
        StreamProgress progress = stream.progress();
        RecordBatch batch = stream.send(city(1, "Oslo"));

        stream.stager.stage(progress, batch);
        stream.stager.stage(progress, batch);

        assertThat(stream.stagedKeys()).containsExactly("1");
    }

    @Test
    void aPauseACorrectionAndAChangedImportEachKeepABatchFromCommitting() throws InterruptedException {
        StreamProgress progress = stream.progress();
        RecordBatch batch = stream.send(city(1, "Oslo"));

        jdbi.useTransaction(transaction -> StreamStore.pause(transaction, importId, "on request"));
        stream.stager.stage(progress, batch);
        jdbi.useTransaction(transaction -> StreamStore.resume(transaction, importId, List.of()));

        try (Handle correction = jdbi.open()) {
            assertThat(StreamStore.holdForCorrection(correction, importId)).contains(progress.revision());
            assertThat(stream.progress().halted()).isTrue();
            stream.stager.stage(progress, batch);
            correction.execute("SELECT pg_advisory_unlock_all()");
        }

        stream.store.saveChanged(stream.model.version(), StreamImport.all(StoredStream.model("", "omit: [city]")));
        stream.stager.stage(progress, batch);
        assertThat(stream.partition().next()).isZero();

        stream.stager.stage(stream.progress(), batch);
        assertThat(stream.stagedKeys()).containsExactly("1");
    }

    @Test
    void resumingSkipsDeletedOffsetsOrReplacesThePartition() {
        SourcePartition before = stream.partition();
        stream.store.stopForLoss(importId, before, "lost");
        assertThat(stream.status()).isEqualTo("stopped|lost");

        resume(new LostEvents(before, "lost", before.at(5).endingAt(9)));
        stream.store.stopForLoss(importId, before, "seen before the resume");
        assertThat(stream.progress().halted()).isFalse();
        assertThat(stream.partition()).isEqualTo(before.at(5).endingAt(9));

        resume(new LostEvents(before, "made anew", new SourcePartition(0, "customer", "other", 0, 0, 2, false)));
        assertThat(stream.progress().partitions()).singleElement().satisfies(successor -> {
            assertThat(successor.id()).isNotEqualTo(before.id());
            assertThat(successor.topicId()).isEqualTo("other");
            assertThat(successor.next()).isZero();
        });
    }

    @Test
    void heldEventsLeaveTheQueueAndComeBackAsOneBatch() throws InterruptedException {
        stream.feed(1, List.of(city(1, "Oslo"), city(2, "Bern")));
        Entity entity = stream.streamImport.entity();
        long job = stream.streamImport.definition().streamJob();
        StreamFailureStore failures = new StreamFailureStore(stream.staging.database(), stream.staging.staging());
        String batches = "SELECT number, first_batch, scope, read FROM stg.batch";

        jdbi.useTransaction(transaction -> StreamFailureStore.holdEvents(transaction, entity, job, "No table."));
        failures.releaseHeldEvents(stream.model);
        assertThat(stream.staging.rows(batches)).isEmpty();
        assertThat(stream.status()).startsWith("stopped|No table.");

        failures.resume(entity);
        assertThat(stream.staging.rows(batches)).containsExactly("3|1|ALL|2");
        assertThat(stream.stagedKeys()).containsExactly("1", "2");
        assertThat(stream.progress().halted()).isFalse();
    }

    private void resume(LostEvents loss) {
        jdbi.useTransaction(transaction -> StreamStore.resume(transaction, importId, List.of(loss)));
    }
}
