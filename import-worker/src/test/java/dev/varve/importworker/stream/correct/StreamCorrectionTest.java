package dev.varve.importworker.stream.correct;

import static dev.varve.importworker.stream.pipeline.DebeziumTable.UNCHANGED;
import static dev.varve.importworker.stream.read.TestStream.BY_EMAIL;
import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TestJobs;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.RecordBatchSize;
import dev.varve.importworker.stream.pipeline.AtEachBatchSize;
import dev.varve.importworker.stream.pipeline.PipelineFactory.Purpose;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.read.TestStream;
import dev.varve.model.Model;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.Task;
import java.util.List;

/** Retries and reprocessing, with all batches marked as loaded so that a rehearsal need not wait. */
class StreamCorrectionTest {
    private static final long JOB = 99;

    @AtEachBatchSize
    void aRetryStagesTheMendedRejectsAndCountsTheOthers(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "");
        stream.feed(List.of(
                CUSTOMER.write(1, "id", 1, "city", "Oslo"),
                CUSTOMER.write(2, "id", "two", "number", 2, "city", "Bern"),
                CUSTOMER.write(3, "id", "three", "number", "three", "city", "Graz"),
                CUSTOMER.write(4, "id", "four", "number", 4, "city", "Rome")));
        retry(stream, TestStream.model(BY_ID, "mappings: {id: number}"), size, true);

        assertThat(stream.stagedKeys()).containsExactly("1", "2", "4");
        assertThat(stream.staging.rows("SELECT dry_run, read, rejected FROM stg.batch WHERE job = " + JOB))
                .containsExactly("t|3|1");
        assertThat(stream.staging.rows("SELECT count(*) FROM stg.reject")).containsExactly("3");
    }

    @AtEachBatchSize
    void aMovedRowIsStagedByTheRealBatchAfterItsRehearsal(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(
                size, BY_EMAIL + ", rules: [{name: short, check: '`email`.str.len() < 3', action: reject}]", "");
        stream.feed(
                CUSTOMER.write(1, "id", 1, "email", "a", "city", "Oslo"),
                CUSTOMER.write(2, "id", 1, "email", "long", "city", UNCHANGED));
        assertThat(stream.current()).containsExactly("a|Oslo");

        retry(stream, TestStream.model(BY_EMAIL, ""), size, false);

        assertThat(stream.current()).containsExactly("long|Oslo");
        assertThat(stream.rejects()).isEmpty();
    }

    @AtEachBatchSize
    void aReprocessLetsAnAddedFilterJudgeRowsThatLeaveItsColumnOut(TestBatchSize size) throws InterruptedException {
        TestStream unfiltered = new TestStream(size, BY_ID, "");
        unfiltered.feed(
                CUSTOMER.write(1, "id", 1, "city", "Oslo", "status", "open"),
                CUSTOMER.write(1, "id", 2, "city", "Graz"));
        TestStream stream = unfiltered.changedTo("where: '`status` != \"closed\"'");
        stream.feed(CUSTOMER.write(2, "id", 1, "city", "Rome"), CUSTOMER.write(2, "id", 2, "city", "Linz"));
        assertThat(stream.rejects()).hasSize(2);

        correct(stream, stream.model, false, Purpose.REPROCESSING, all -> all.remap(stream.records(), Long.MIN_VALUE));
        stream.feed(CUSTOMER.write(3, "id", 2, "city", "Wien"));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Rome @2", "2|Graz", "2|Linz @2", "2|Wien @3");
        assertThat(stream.rejects()).isEmpty();
    }

    private interface Remapping {
        long read(EventRemapper remapper) throws InterruptedException;
    }

    private static void retry(TestStream stream, Model mended, TestBatchSize size, boolean dryRun)
            throws InterruptedException {
        RecordBatchSize records = new RecordBatchSize(size.records(), 1 << 20);
        correct(stream, mended, dryRun, Purpose.NEW_EVENTS, remapper -> remapper.remapRejects(records));
    }

    private static void correct(TestStream stream, Model mended, boolean dryRun, Purpose purpose, Remapping remapping)
            throws InterruptedException {
        stream.staging.execute("UPDATE cor.entity SET loaded_batch = 1000");
        StreamImport anImport = StreamImport.all(mended).get(0);
        RunningJob job = TestJobs.start(
                stream.staging,
                mended,
                anImport.entity(),
                new Order(JOB, anImport.entity().id(), mended.version(), dryRun, new Task.Retry()));

        try (StreamCorrection correction = new StreamCorrection(
                stream.staging.database().jdbi().open(),
                stream.staging.staging(),
                anImport.entity(),
                List.of(anImport))) {
            correction.begin();
            EventRemapper remapper = new EventRemapper(correction, stream.pipelines, anImport, purpose, job);
            long read = remapping.read(remapper);
            remapper.finish();
            correction.commit(JOB, dryRun, read);
        }
    }
}
