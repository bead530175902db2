package dev.varve.loadservice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.loadservice.TestWarehouse.Sizes;
import org.junit.jupiter.api.Test;

/** The record of what each table has shown. */
class TableStatesTest {
    private static final String STATES = """
            SELECT batch, model_version, gap FROM cor.table_states
            WHERE entity = (SELECT id FROM stg.entity WHERE slug = 'customer') ORDER BY since""";

    @Test
    void onlyLoadedBatchesCountAndPassingHeldEventsLeavesAGapUntilTheirRelease() throws Exception {
        try (var warehouse = new TestWarehouse(Sizes.DEFAULT)) {
            warehouse.apply(TestWarehouse.SHOP);
            warehouse.file("customer", 1, "1,Oslo,111");
            warehouse.check("customer", false);
            long stream = warehouse.openJob();
            warehouse.stageEvents("customer", stream, 2, "2,Graz,222");
            assertThat(warehouse.rows(STATES)).containsExactly("0|1|null", "1|1|null");

            warehouse.execute("""
                    WITH held AS (DELETE FROM stg.batch WHERE kind = 'EVENTS' RETURNING *)
                    INSERT INTO stg.held_events SELECT job, entity, number, read, rejected, warnings FROM held""");
            warehouse.file("customer", 3, "1,Rome,111");
            warehouse.stageFile("customer", 4, StagedBatch.Scope.LISTED, false, "1,Lima,111");
            warehouse.stageEvents("customer", stream, 2);
            warehouse.execute(
                    "DELETE FROM stg.held_events; UPDATE stg.batch SET first_batch = 3, scope = 'ALL' WHERE number = 6");
            warehouse.load("customer", stream);

            assertThat(warehouse.rows(STATES)).endsWith("4|1|HELD_EVENTS", "5|1|HELD_EVENTS", "6|1|null");
        }
    }
}
