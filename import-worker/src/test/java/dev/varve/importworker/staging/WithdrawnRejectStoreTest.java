package dev.varve.importworker.staging;

import static dev.varve.importworker.stream.pipeline.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.read.StoredStream;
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

    private final StoredStream stream =
            new StoredStream("rules: [{name: short, check: '`city`.str.len() < 9', action: warn}]");
    private final TestStaging staging = stream.staging;
    private final Entity entity = StoredStream.model("", "").entities().get(0);
    private List<String> before;
    private long batch;

    @BeforeEach
    void withdrawARejectAndARuleError() throws InterruptedException {
        stream.feed(7, List.of(CUSTOMER.write(1, "id", 1, "city", "Kuala Lumpur"), CUSTOMER.write(2, "id", "two")));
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
        staging.execute("DELETE FROM stg.stream");

        restore();

        assertThat(staging.rows("SELECT id FROM stg.reject")).isEmpty();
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
