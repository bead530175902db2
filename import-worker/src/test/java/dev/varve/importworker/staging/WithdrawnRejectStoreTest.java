package dev.varve.importworker.staging;

import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.read.TestStream;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Entity;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WithdrawnRejectStoreTest {
    private static final long CORRECTION = 99;
    private static final String ALL_ROWS = """
            SELECT r::text FROM stg.reject r UNION ALL SELECT e::text FROM cls.rule_error e
            UNION ALL SELECT c::text FROM stg.reject_count c ORDER BY 1""";
    private static final String WITHDRAWN =
            "SELECT id FROM stg.withdrawn_reject UNION ALL SELECT id FROM stg.withdrawn_rule_error";

    private final TestStream stream = new TestStream(
            TestBatchSize.DEFAULT, BY_ID + ", rules: [{name: short, check: '`city`.str.len() < 9', action: warn}]", "");
    private final TestStaging staging = stream.staging;
    private final Entity entity = stream.streamImport.entity();
    private List<String> before;
    private long batch;

    @BeforeEach
    void withdrawARejectAndARuleError() throws InterruptedException {
        stream.feed(List.of(CUSTOMER.write(1, "id", 1, "city", "Kuala Lumpur"), CUSTOMER.write(2, "id", "two")));
        before = staging.rows(ALL_ROWS);
        batch = staging.staging().append(entity, writer -> {
            WithdrawnRejectStore.withdraw(writer, "true", "true");
            return writer.number();
        });
        assertThat(staging.rows(ALL_ROWS)).isEmpty();
        assertThat(staging.rows(WITHDRAWN)).hasSize(2);
    }

    @Test
    void voidingPutsThemBackInPlaceOfTheCorrectionsOwn() {
        staging.execute("""
                INSERT INTO stg.reject (correction, %1$s) SELECT %3$d, %1$s FROM stg.withdrawn_reject;
                INSERT INTO cls.rule_error (correction, %2$s) SELECT %3$d, %2$s FROM stg.withdrawn_rule_error""".formatted(RejectStore.COLUMNS, RejectStore.RULE_COLUMNS, CORRECTION));
        staging.database().jdbi().useTransaction(WithdrawnRejectStore::discardLoaded);

        restore();

        assertThat(staging.rows(ALL_ROWS)).isEqualTo(before);
        assertThat(staging.rows(WITHDRAWN)).isEmpty();
    }

    @Test
    void theRejectOfARemovedStreamStaysAway() {
        staging.database()
                .jdbi()
                .useTransaction(transaction -> RejectStore.removeRejectedEvents(transaction, stream.streamImport.id()));

        restore();

        assertThat(stream.rejects()).isEmpty();
    }

    @Test
    void thoseOfEventsThatTheStreamHasMappedAnewStayAway() {
        StagedOutput revision = new StagedOutput();
        int partition = stream.store
                .progress(stream.streamImport.id())
                .partitions()
                .get(0)
                .id();
        for (int offset = 0; offset < 2; offset++) {
            revision.withdrawn().add(new StagedOutput.Place(partition, "customer, partition 0, offset " + offset));
        }
        staging.staging().append(entity, writer -> writer.write(0, revision));

        restore();

        assertThat(staging.rows(ALL_ROWS)).isEmpty();
    }

    @Test
    void anErasureLeavesNoneEvenIfItsKeyIsUnknown() {
        staging.execute("UPDATE cor.entity SET loaded_batch = ?", batch);

        staging.database()
                .jdbi()
                .useTransaction(
                        transaction -> RejectStore.of(transaction, entity.id()).erase("2"));

        assertThat(staging.rows(WITHDRAWN)).isEmpty();
    }

    @Test
    void theyGoWithTheirEntity() {
        staging.database().jdbi().useTransaction(transaction -> new StagedEntityTable(transaction).delete(entity.id()));

        assertThat(staging.rows(WITHDRAWN)).isEmpty();
    }

    @Test
    void theyGoForGoodOnceTheBatchIsLoaded() {
        staging.execute("UPDATE cor.entity SET loaded_batch = ?", batch);

        staging.database().jdbi().useTransaction(WithdrawnRejectStore::discardLoaded);

        assertThat(staging.rows(WITHDRAWN)).isEmpty();
    }

    private void restore() {
        staging.database()
                .jdbi()
                .useTransaction(
                        transaction -> WithdrawnRejectStore.restore(transaction, entity.id(), batch, CORRECTION));
    }
}
