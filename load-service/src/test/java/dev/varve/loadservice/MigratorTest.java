package dev.varve.loadservice;

import static dev.varve.loadservice.LoaderTest.summaries;
import static dev.varve.loadservice.TestWarehouse.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.loadservice.TestWarehouse.Sizes;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The DDL of model changes on real tables, with their refolds and load logs. */
class MigratorTest {
    private static final String COLUMNS = """
            SELECT attname, format_type(atttypid, NULL) FROM pg_attribute
            WHERE attrelid = 'cor.%s'::regclass AND attnum > 0 AND NOT attisdropped AND attname !~ '^bg_' ORDER BY attnum""";

    @Test
    void columnsAreAddedRenamedWidenedAndDropped() throws Exception {
        try (var warehouse = new TestWarehouse(Sizes.DEFAULT)) {
            String item = "entities: [{title: Item, properties: [{name: id, key: true}, %s]}]";
            JobReport created = warehouse.apply(item.formatted("{name: a}, {name: b}, {name: size, type: integer}"));
            assertThat(warehouse.logs(created.job())).isEmpty();
            warehouse.file("item", 1, "x,first,second,7");
            warehouse.execute("CREATE VIEW public.mine AS SELECT a FROM cor.cor_en_item_current");

            JobReport renamed =
                    warehouse.apply(item.formatted("{name: a}, {name: c, was: b}, {name: size, type: integer}"));
            assertThat(summaries(warehouse.logs(renamed.job()))).containsExactly("item MIGRATION #2 +0 ~0 -0");
            assertThat(warehouse.rows(
                            "SELECT a, c FROM public.mine, cor.cor_en_item_at('2026-02-01') t (sk, id, x, c)"))
                    .containsExactly("first|second");

            String reshaped =
                    item.formatted("{name: c}, {name: size, type: decimal}, {name: added, unknown: \"it's\"}");
            JobReport refused = warehouse.apply(reshaped);
            assertThat(refused.state()).isEqualTo(JobState.FAILED);
            assertThat(refused.detail()).contains("view public.mine is in the way", "Drop it");
            assertThat(warehouse.logs(refused.job())).isEmpty();

            warehouse.execute("DROP VIEW public.mine");
            assertThat(summaries(warehouse.logs(warehouse.apply(reshaped).job())))
                    .as("the refused migration has left no gap")
                    .containsExactly("item MIGRATION #3 +0 ~1 -0");
            assertThat(warehouse.rows(COLUMNS.formatted("cor_en_item_result")))
                    .containsExactly("item_sk|bigint", "id|text", "c|text", "size|numeric", "added|text");
            assertThat(warehouse.rows("SELECT item_sk, c, size, added FROM cor.cor_en_item ORDER BY 1"))
                    .containsExactly("-1|Unknown|0|it's", "1|second|7|null");
            assertThat(warehouse.check("item", false).differences()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aParentThatStopsKeepingVersionsTakesItsChildrenAlong(Sizes sizes) throws Exception {
        try (var warehouse = new TestWarehouse(sizes)) {
            warehouse.apply(SHOP);
            warehouse.file("customer", 1, "1,Oslo,111", "2,Moss,222");
            warehouse.file("customer", 4, "1,Bergen,111");
            warehouse.file("sale", 2, "10,1", "11,2");

            JobReport report = warehouse.apply(SHOP.replace("title: Customer", "title: Customer\n    scd: 1"));

            assertThat(summaries(warehouse.logs(report.job())))
                    .containsExactly("customer MIGRATION #3 +0 ~2 -1", "sale MIGRATION #2 +0 ~1 -1");
            assertThat(report.keys().removedByEntity()).isEqualTo(Map.of("customer", List.of(3L), "sale", List.of(2L)));
            assertThat(
                            warehouse.rows(
                                    "SELECT s.id, city FROM cor.cor_en_sale_current s JOIN cor.cor_en_customer USING (customer_sk) ORDER BY 1"))
                    .containsExactly("10|Bergen", "11|Moss");

            assertThat(summaries(warehouse.logs(warehouse.apply(SHOP).job())))
                    .as("staging still has the versions")
                    .containsExactly("customer MIGRATION #4 +1 ~2 -0", "sale MIGRATION #3 +1 ~1 -0");
        }
    }

    @Test
    void everyKindOfChangeToATableTakesItsNextNumberEvenAfterItsLogsArePruned() throws Exception {
        try (var warehouse = new TestWarehouse(Sizes.DEFAULT)) {
            String yaml = SHOP + """
                      - title: Refund
                        properties: [{name: id, type: integer, key: true}, {name: of, type: integer}]
                        relationships: [{to: sale, via: [of]}]
                    """;
            warehouse.apply(yaml);
            warehouse.file("customer", 1, "1,Oslo,111");
            warehouse.file("sale", 1, "10,1");
            warehouse.file("refund", 1, "20,10");
            assertThat(summaries(warehouse.logs(warehouse.file("customer", 2, "1,Bergen,111"))))
                    .containsExactly(
                            "customer LOAD #2 +1 ~1 -0", "sale REPAIR #2 +1 ~1 -0", "refund REPAIR #2 +1 ~1 -0");
            warehouse.execute("DELETE FROM cor.load_log");

            yaml = yaml.replace("{name: city}", "{name: city, unknown: Nowhere}");
            assertThat(logsOfApplying(warehouse, yaml)).containsExactly("customer MIGRATION #3 +0 ~0 -0");

            yaml = yaml.replace("foreign_keys: enforced", "foreign_keys: none");
            assertThat(logsOfApplying(warehouse, yaml)).containsExactly("sale MIGRATION #3 +0 ~0 -0");

            assertThat(logsOfApplying(warehouse, yaml + "settings: {result_views: false}"))
                    .isEmpty();
            assertThat(logsOfApplying(warehouse, yaml + "settings: {hash_algorithm: md5}"))
                    .containsExactly(
                            "customer MIGRATION #4 +0 ~2 -0",
                            "sale MIGRATION #4 +0 ~2 -0",
                            "refund MIGRATION #3 +0 ~2 -0");

            yaml = yaml.replaceFirst("type: integer, key: true", "type: integer")
                    .replace("name: phone, scd: 1", "name: phone, type: integer, key: true");
            assertThat(logsOfApplying(warehouse, yaml + "settings: {hash_algorithm: md5}"))
                    .as("a new business key makes the customers' table anew")
                    .containsExactly("sale MIGRATION #5 +0 ~1 -1", "refund MIGRATION #4 +0 ~1 -1");
        }
    }

    private static List<String> logsOfApplying(TestWarehouse warehouse, String yaml) throws InterruptedException {
        JobReport report = warehouse.apply(yaml);
        assertThat(report.state()).as(report.detail()).isEqualTo(JobState.SUCCEEDED);
        return summaries(warehouse.logs(report.job()));
    }

    @Test
    void aRefoldThatChangesNothingHasALogWithoutANumberAndOtherChangesHaveNone() throws Exception {
        try (var warehouse = new TestWarehouse(Sizes.DEFAULT)) {
            warehouse.apply(SHOP);
            warehouse.file("customer", 1, "1,Oslo,111");

            JobReport described =
                    warehouse.apply(SHOP.replace("title: Customer", "title: Customer\n    description: Ours"));
            assertThat(described.state()).isEqualTo(JobState.SUCCEEDED);
            assertThat(warehouse.logs(described.job())).isEmpty();

            JobReport refolded =
                    warehouse.apply(SHOP.replace("title: Customer", "title: Customer\n    deletes: ignore"));
            assertThat(summaries(warehouse.logs(refolded.job()))).containsExactly("customer MIGRATION #null +0 ~0 -0");
        }
    }
}
