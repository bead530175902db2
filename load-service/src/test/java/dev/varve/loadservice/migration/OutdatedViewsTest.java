package dev.varve.loadservice.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.loadservice.TestWarehouse;
import io.quarkus.runtime.StartupEvent;
import org.junit.jupiter.api.Test;

class OutdatedViewsTest {
    @Test
    void whatAnEarlierReleaseLackedIsMadeAtTheStart() throws Exception {
        try (var warehouse = new TestWarehouse(TestWarehouse.Sizes.DEFAULT)) {
            warehouse.apply(TestWarehouse.SHOP);
            long job = warehouse.file("sale", 1, "10,1", "11,2");
            warehouse.execute("""
                    DROP FUNCTION cor.cor_en_sale_at; DROP VIEW cor.cor_en_sale_current;
                    DELETE FROM cor.unresolved_row; DELETE FROM cor.unresolved_count;
                    INSERT INTO cor.outdated_view
                    SELECT id, kind FROM cor.entity, unnest('{AT_FUNCTION, CURRENT_VIEW, UNRESOLVED_COUNT}'::text[]) kind""");

            new OutdatedViews(warehouse.database()).start(new StartupEvent());

            assertThat(
                            warehouse.rows(
                                    "SELECT id FROM cor.cor_en_sale_at('2026-02-01') JOIN cor.cor_en_sale_current USING (id) ORDER BY 1"))
                    .containsExactly("10", "11");
            assertThat(warehouse.rows("SELECT job, count FROM cor.unresolved_count"))
                    .containsExactly(job + "|2");
            assertThat(warehouse.rows("SELECT * FROM cor.outdated_view")).isEmpty();
        }
    }
}
