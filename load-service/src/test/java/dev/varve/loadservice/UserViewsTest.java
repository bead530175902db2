package dev.varve.loadservice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.loadservice.TestWarehouse.Sizes;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Users' views through changes of the columns below them. */
class UserViewsTest {
    private static final String ITEM = "entities: [{title: Item, properties: [{name: id, key: true}, %s]}]\n";
    private static final String FIRST = "{name: a}, {name: b}, {name: c}, {name: size, type: integer}";

    private static final String OBJECTS = """
            SELECT oid, relname, relowner, relacl::text, relfilenode FROM pg_class
            WHERE relnamespace = 'mine'::regnamespace ORDER BY 1""";

    private static final String RETIRED = """
            SELECT relname FROM pg_class WHERE relname LIKE 'cor_en%$%'
            UNION SELECT proname FROM pg_proc WHERE proname LIKE 'cor_en%$%' ORDER BY 1""";

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anotherRolesViewsOutlastChangesOfColumnsThatTheyDoNotUse(boolean resultViews) throws Exception {
        try (var warehouse = new TestWarehouse(Sizes.DEFAULT)) {
            String model = ITEM + "settings: {result_views: " + resultViews + "}";
            String versions = resultViews ? "cor.cor_en_item_result" : "cor.cor_en_item";
            String role = "analyst_" + resultViews;
            warehouse.apply(model.formatted(FIRST));
            warehouse.file("item", 1, "x,a1,b1,c1,7");
            warehouse.execute("""
                    CREATE ROLE %1$s; CREATE SCHEMA mine AUTHORIZATION %1$s; GRANT USAGE ON SCHEMA cor TO %1$s;
                    GRANT SELECT ON %2$s TO %1$s; GRANT SELECT (id, a, b) ON cor.cor_en_item_current TO %1$s;
                    SET ROLE %1$s;
                    CREATE VIEW mine.versions AS SELECT id, a FROM %2$s WHERE item_sk > 0;
                    CREATE VIEW mine.now AS SELECT a, b FROM cor.cor_en_item_current;
                    CREATE VIEW mine.january AS SELECT a FROM cor.cor_en_item_at('2026-01-01');
                    CREATE VIEW mine.above AS SELECT count(*) FROM mine.versions;
                    CREATE MATERIALIZED VIEW mine.kept AS SELECT b FROM cor.cor_en_item_current;
                    CREATE FUNCTION mine.total() RETURNS bigint RETURN (SELECT count(a) FROM cor.cor_en_item_current);
                    GRANT SELECT ON mine.now TO PUBLIC;
                    RESET ROLE""".formatted(role, versions));
            List<String> objects = warehouse.rows(OBJECTS);
            warehouse.file("item", 2, "x,a2,b2,c2,7");

            apply(warehouse, model.formatted("{name: a}, {name: b}, {name: size, type: decimal}"));
            apply(warehouse, model.formatted("{name: b, was: a}, {name: a, was: b}, {name: size, type: decimal}"));
            apply(warehouse, model.formatted("{name: c, was: b}, {name: a}"));
            warehouse.file("item", 3, "x,a3,b3");

            assertThat(warehouse.rows(OBJECTS)).isEqualTo(objects);
            assertThat(warehouse.rows("SELECT * FROM cor.cor_en_item_current").get(0))
                    .startsWith("3|x|a3|b3|3|");
            warehouse.execute("SET ROLE " + role);
            assertThat(warehouse.rows("SELECT * FROM mine.versions ORDER BY a"))
                    .containsExactly("x|a1", "x|a2", "x|a3");
            assertThat(warehouse.rows("SELECT * FROM mine.now, mine.above, mine.total()"))
                    .containsExactly("a3|b3|3|1");
            assertThat(warehouse.rows("SELECT * FROM mine.january, mine.kept")).containsExactly("a1|b1");
            warehouse.execute("REFRESH MATERIALIZED VIEW mine.kept");
            assertThat(warehouse.rows("SELECT * FROM mine.kept")).containsExactly("b3");
            warehouse.execute("RESET ROLE");

            assertThat(warehouse.apply(model.formatted("{name: c}")).detail())
                    .contains(
                            "materialized view mine.kept is",
                            "view mine.now is",
                            "column a of cor.cor_en_item_current,")
                    .doesNotContain("mine.versions", "mine.january", "mine.above", "mine.total");
            assertThat(warehouse.delete("item").detail())
                    .contains("view mine.versions is", "(mine.above)", "view mine.january is", "function mine.total()");

            warehouse.execute("DROP MATERIALIZED VIEW mine.kept; DROP VIEW mine.now; DROP FUNCTION mine.total");
            apply(warehouse, model.formatted("{name: c, scd: 1}"));
            assertThat(warehouse.rows("SELECT * FROM mine.versions")).containsExactly("x|a3");
            assertThat(warehouse.rows("SELECT * FROM mine.january")).containsExactly("a3");
            assertThat(warehouse.rows(RETIRED))
                    .isEqualTo(resultViews ? List.of("cor_en_item_at$1", "cor_en_item_result$1") : List.of());

            warehouse.execute("DROP SCHEMA mine CASCADE");
            assertThat(warehouse.delete("item").state()).isEqualTo(JobState.SUCCEEDED);
            assertThat(warehouse.rows(RETIRED)).isEmpty();
        }
    }

    @Test
    void whateverNeedsTheColumnIsInTheWay() throws Exception {
        try (var warehouse = new TestWarehouse(Sizes.DEFAULT)) {
            warehouse.apply(ITEM.formatted(FIRST));
            warehouse.execute("""
                    CREATE VIEW star AS SELECT * FROM cor.cor_en_item_result;
                    CREATE VIEW filtered AS SELECT id FROM cor.cor_en_item_at('2026-01-01') WHERE c = '';
                    CREATE VIEW direct AS SELECT size FROM cor.cor_en_item;
                    CREATE VIEW whole AS SELECT id, to_jsonb(r) FROM cor.cor_en_item_current r;
                    CREATE FUNCTION every_row() RETURNS SETOF cor.cor_en_item_result LANGUAGE sql
                        AS 'SELECT * FROM cor.cor_en_item_result';
                    CREATE VIEW innocent AS SELECT count(*), max(bg_validtotimestamp) FROM cor.cor_en_item_result""");

            JobReport refused = warehouse.apply(ITEM.formatted("{name: a}, {name: b}, {name: size, type: decimal}"));

            assertThat(refused.state()).isEqualTo(JobState.FAILED);
            assertThat(refused.detail())
                    .contains(
                            "public.star is in the way: it uses the columns c, size of cor.cor_en_item_result,",
                            "public.filtered is in the way: it uses the column c of",
                            "public.direct is in the way: it uses the column size of cor.cor_en_item,",
                            "public.whole is in the way: it uses whole rows",
                            "public.every_row() is in the way: it uses whole rows")
                    .doesNotContain("innocent");
            apply(warehouse, ITEM.formatted(FIRST) + "settings: {hash_algorithm: md5}");
            warehouse.execute("DROP VIEW star, whole; DROP FUNCTION every_row");
            apply(warehouse, ITEM.formatted(FIRST) + "settings: {persist_validity: false}");
            assertThat(warehouse.rows("SELECT * FROM innocent")).containsExactly("1|9999");
        }
    }

    private static void apply(TestWarehouse warehouse, String yaml) throws InterruptedException {
        JobReport report = warehouse.apply(yaml);
        assertThat(report.state()).as(report.detail()).isEqualTo(JobState.SUCCEEDED);
    }
}
