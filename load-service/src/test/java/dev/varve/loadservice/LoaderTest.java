package dev.varve.loadservice;

import static dev.varve.loadservice.TestWarehouse.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.loadservice.TestWarehouse.Sizes;
import dev.varve.protocol.message.LoadLog;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads and repairs give the same tables and logs at every batch size. */
class LoaderTest {
    private static final String CUSTOMERS = """
            SELECT id, city, phone, bg_validfromtimestamp, bg_validtotimestamp, bg_isdeleted
            FROM cor.cor_en_customer WHERE customer_sk <> -1 ORDER BY 1, 4""";

    private static final String SALES = """
            SELECT s.id, city, s.bg_validfromtimestamp
            FROM cor.cor_en_sale s JOIN cor.cor_en_customer USING (customer_sk) WHERE sale_sk <> -1 ORDER BY 1, 3""";

    @ParameterizedTest
    @EnumSource
    void filesInAnyOrderGiveOneHistoryAndVersionsKeepTheirSurrogateKeys(Sizes sizes) throws Exception {
        try (var warehouse = new TestWarehouse(sizes)) {
            warehouse.apply(SHOP);
            String[] many = IntStream.rangeClosed(1, 20)
                    .mapToObj(id -> (21 - id) + ",Oslo,111")
                    .toArray(String[]::new);
            warehouse.load("customer", warehouse.stageFile("customer", 1, StagedBatch.Scope.SOLE, false, many));
            assertThat(warehouse.rows("SELECT count(*) FROM cor.cor_en_customer WHERE customer_sk + id = 21"))
                    .as("rows that are numbered in the file's order")
                    .containsExactly("20");

            long next = warehouse.file("customer", 5, "1,Bergen,222", "2,Oslo,111");
            assertThat(summaries(warehouse.logs(next))).containsExactly("customer LOAD #2 +1 ~1 -0");

            // The late file shows that the move came two days earlier, so that version only changes its start.
            long late = warehouse.file("customer", 3, "1,Bergen,000");
            assertThat(summaries(warehouse.logs(late))).containsExactly("customer LOAD #3 +0 ~2 -0");
            assertThat(warehouse.rows(CUSTOMERS))
                    .hasSize(21)
                    .startsWith("1|Oslo|222|1900|3|false", "1|Bergen|222|3|9999|false", "2|Oslo|111|1900|9999|false");
            assertThat(warehouse.rows("SELECT customer_sk FROM cor.cor_en_customer WHERE city = 'Bergen'"))
                    .containsExactly("21");
            assertThat(warehouse.check("customer", false).differences()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachRepairOfAChildHasItsOwnLogAndChangeNumber(Sizes sizes) throws Exception {
        try (var warehouse = new TestWarehouse(sizes)) {
            warehouse.apply(SHOP);
            long sales = warehouse.file("sale", 2, "10,1", "11,1", "12,2");
            assertThat(warehouse.logs(sales).get(0).unresolved()).isEqualTo(3);

            long arrival = warehouse.file("customer", 1, "1,Oslo,111", "2,Moss,222");
            assertThat(summaries(warehouse.logs(arrival)))
                    .containsExactly("customer LOAD #1 +2 ~0 -0", "sale REPAIR #2 +0 ~3 -0");
            assertThat(warehouse.rows("SELECT * FROM cor.unresolved_count")).isEmpty();

            long move = warehouse.file("customer", 4, "1,Bergen,111");
            assertThat(summaries(warehouse.logs(move)))
                    .containsExactly("customer LOAD #2 +1 ~1 -0", "sale REPAIR #3 +2 ~2 -0");
            assertThat(warehouse.logs(move)).extracting(LoadLog::repaired).containsExactly(4L, 0L);
            assertThat(warehouse.rows(SALES))
                    .containsExactly("10|Oslo|1900", "10|Bergen|4", "11|Oslo|1900", "11|Bergen|4", "12|Moss|1900");

            assertThat(summaries(warehouse.logs(warehouse.file("customer", 5, "1,Bergen,333"))))
                    .as("an SCD1 change, which moves no version")
                    .containsExactly("customer LOAD #3 +0 ~2 -0");

            List<LoadLog> forget = warehouse.logs(warehouse.forget("customer", "1"));
            assertThat(summaries(forget)).containsExactly("customer LOAD #4 +0 ~0 -2", "sale REPAIR #4 +0 ~2 -2");
            assertThat(forget.get(0).removedKeysByEntity())
                    .isEqualTo(Map.of("customer", List.of(1L, 3L), "sale", List.of(4L, 5L)));

            assertThat(summaries(warehouse.logs(warehouse.undo("customer", arrival))))
                    .containsExactly("customer LOAD #5 +0 ~0 -1", "sale REPAIR #5 +0 ~1 -0");
            assertThat(warehouse.rows(SALES)).containsExactly("10|Unknown|1900", "11|Unknown|1900", "12|Unknown|1900");
            assertThat(warehouse.rows("SELECT kind, change_number FROM cor.load_log WHERE entity = 'sale' ORDER BY 2"))
                    .containsExactly("load|1", "repair|2", "repair|3", "repair|4", "repair|5");
        }
    }

    /** At the small sizes the key has a checkpoint, which the late event and the SCD1 change must pass over. */
    @ParameterizedTest
    @EnumSource
    void eventsExtendALongHistory(Sizes sizes) throws Exception {
        try (var warehouse = new TestWarehouse(sizes)) {
            warehouse.apply(SHOP);
            long stream = warehouse.openJob();
            for (int day = 2; day <= 26; day++) {
                warehouse.stageEvents("customer", stream, day, "1,City " + day + ",111");
                if (day >= 24) {
                    warehouse.load("customer", stream);
                }
            }
            warehouse.stageEvents("customer", stream, 27, "1,City 26,222");
            warehouse.load("customer", stream);
            warehouse.stageEvents("customer", stream, 1, "1,City 1,000");
            warehouse.stageEvents("customer", stream, 28, "1");
            warehouse.load("customer", stream);

            assertThat(warehouse.rows(CUSTOMERS))
                    .hasSize(27)
                    .startsWith("1|City 1|222|1900|2|false", "1|City 2|222|2|3|false")
                    .endsWith("1|City 26|222|26|28|false", "1|City 26|222|28|9999|true");
            List<LoadLog> logs = warehouse.logs(stream);
            assertThat(logs.stream().mapToLong(LoadLog::read).sum()).isEqualTo(28);
            assertThat(logs)
                    .extracting(LoadLog::changeNumber)
                    .isEqualTo(LongStream.rangeClosed(1, logs.size()).boxed().toList());
            assertThat(warehouse.check("customer", false).differences()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aHierarchyFollowsItsOwnChangesWithinOneLog(Sizes sizes) throws Exception {
        try (var warehouse = new TestWarehouse(sizes)) {
            warehouse.apply("""
                    entities:
                      - title: Staff
                        properties: [{name: id, type: integer, key: true}, {name: desk}, {name: reports_to, type: integer}]
                        relationships: [{to: staff, role: boss, via: [reports_to]}]
                    """);
            warehouse.file("staff", 1, "3,C,2", "2,B,1", "1,A");

            long move = warehouse.file("staff", 2, "1,Z");

            assertThat(summaries(warehouse.logs(move))).containsExactly("staff LOAD #2 +3 ~3 -0");
            assertThat(warehouse.rows("""
                            SELECT s.id, s.bg_validfromtimestamp, b.desk
                            FROM cor.cor_en_staff s JOIN cor.cor_en_staff b ON b.staff_sk = s.staff_boss_sk
                            WHERE s.id = 2 ORDER BY 2""")).containsExactly("2|1900|A", "2|2|Z");
        }
    }

    @Test
    void onlyALoadThatChangesTheTableTakesANumber() throws Exception {
        try (var warehouse = new TestWarehouse(Sizes.DEFAULT)) {
            warehouse.apply(SHOP);
            warehouse.file("sale", 1, "10,1");
            warehouse.file("customer", 1, "1,Oslo,111");

            assertThat(summaries(warehouse.logs(warehouse.file("customer", 2, "1,Oslo,111"))))
                    .containsExactly("customer LOAD #null +0 ~0 -0");

            long dryRun = warehouse.stageFile("customer", 3, StagedBatch.Scope.LISTED, true, "1,Bergen,111");
            assertThat(summaries(warehouse.logs(warehouse.load("customer", dryRun))))
                    .containsExactly("customer LOAD #null +1 ~1 -0");
            assertThat(warehouse.logs(dryRun).get(0).repaired()).isEqualTo(2);
            assertThat(warehouse.rows(SALES)).containsExactly("10|Oslo|1900");

            warehouse.execute("UPDATE cor.cor_en_customer SET city = 'Wrong' WHERE id = 1");
            LoadLog check = warehouse.check("customer", false);
            assertThat(check.differences()).containsExactly("key '1': row 1 differs from staging in city");
            assertThat(check.changeNumber()).isNull();
            assertThat(warehouse.check("customer", true).changeNumber()).isEqualTo(2);
            assertThat(warehouse.check("customer", true).changeNumber()).isNull();
        }
    }

    /** Each log as its entity, kind and change number, and its inserted, updated and removed rows. */
    static List<String> summaries(List<LoadLog> logs) {
        return logs.stream()
                .map(log -> "%s %s #%d +%d ~%d -%d"
                        .formatted(
                                log.entity(),
                                log.kind(),
                                log.changeNumber(),
                                log.inserted(),
                                log.updated(),
                                log.removed()))
                .toList();
    }
}
