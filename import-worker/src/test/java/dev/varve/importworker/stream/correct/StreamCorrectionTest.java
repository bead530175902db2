package dev.varve.importworker.stream.correct;

import static dev.varve.importworker.stream.pipeline.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TestJobs;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.RecordBatchSize;
import dev.varve.importworker.stream.read.StoredStream;
import dev.varve.model.Model;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.Task;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A retry's draft, staged as a dry run, since a real commit waits for the load service. */
class StreamCorrectionTest {
    private static final long JOB = 99;

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void aRetryStagesTheMendedRejectsAndCountsTheOthers(int batchSize) throws InterruptedException {
        StoredStream stream = new StoredStream("");
        stream.feed(
                batchSize,
                List.of(
                        CUSTOMER.write(1, "id", 1, "city", "Oslo"),
                        CUSTOMER.write(2, "id", "two", "number", 2, "city", "Bern"),
                        CUSTOMER.write(3, "id", "three", "number", "three", "city", "Graz"),
                        CUSTOMER.write(4, "id", "four", "number", 4, "city", "Rome")));
        Model mended = StoredStream.model("", "mappings: {id: number}");
        StreamImport anImport = StreamImport.all(mended).get(0);
        RunningJob job = TestJobs.start(
                stream.staging,
                mended,
                anImport.entity(),
                new Order(JOB, anImport.entity().id(), mended.version(), true, new Task.Retry()));

        try (StreamCorrection correction = new StreamCorrection(
                stream.staging.database().jdbi().open(),
                stream.staging.staging(),
                anImport.entity(),
                List.of(anImport))) {
            correction.begin();
            EventRemapper remapper = new EventRemapper(correction, stream.pipelines.of(anImport), job);
            long read = remapper.remapRejects(new RecordBatchSize(batchSize, 1 << 20));
            remapper.finish();
            correction.commit(JOB, true, read);
        }

        assertThat(stream.stagedKeys()).containsExactly("1", "2", "4");
        assertThat(stream.staging.rows("SELECT dry_run, read, rejected FROM stg.batch WHERE job = " + JOB))
                .containsExactly("t|3|1");
        assertThat(stream.staging.rows("SELECT count(*) FROM stg.reject")).containsExactly("3");
    }
}
