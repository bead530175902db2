package dev.varve.e2e.table;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a model change does to an entity's table, and to the views and grants that users have on it. */
@ExtendWith(SharedVarve.class)
class MigrationTest {
    private final String name = fresh("m");
    private final String table = "cor.cor_en_" + name;

    @Test
    void usersViewsSurviveAnAddedAndARenamedProperty(VarveClient varve) {
        varve.apply(model("{name: city}"));
        varve.load(name, "id,city\n1,Oslo\n", day(1));
        varve.database().execute("""
                CREATE VIEW public.%s AS SELECT city FROM %s_current
                UNION ALL SELECT city FROM cls.cls_en_%1$s_dataqualityerror""".formatted(name, table));

        varve.apply(model("{name: town, was: city}, {name: zip, unknown: \"it's \\\\ :none ?\"}"));
        varve.load(name, "id,town,zip\n1,Oslo,0150\n", day(2));

        assertThat(varve.rows("SELECT city FROM public." + name)).containsExactly("Oslo");
        assertThat(varve.rows("SELECT town, zip FROM " + table + "_result ORDER BY 1"))
                .containsExactly("Oslo|0150", "Unknown|it's \\ :none ?");
    }

    @Test
    void aViewInTheWayIsNamedAndGrantsOutliveTheViews(VarveClient varve) {
        varve.apply(model("{name: size, type: integer}"));
        varve.load(name, "id,size\n1,7\n", day(1));
        varve.database().execute("""
                CREATE ROLE %1$s; GRANT SELECT ON %2$s_current TO %1$s; GRANT SELECT (size) ON %2$s_result TO %1$s;
                CREATE VIEW public.%1$s_sizes AS SELECT size FROM %2$s_current;
                CREATE VIEW public.%1$s_ids AS SELECT id FROM %2$s_current""".formatted(name, table));
        String wider = model("{name: size, type: decimal}");

        assertThat(varve.run("plan", varve.file(".yaml", wider)).err())
                .contains(name + "_sizes is in the way")
                .doesNotContain(name + "_ids");
        assertThat(varve.refusal("apply", varve.file(".yaml", wider))).contains(name + "_sizes", "left as they were");
        varve.load(name, "id,size\n1,8\n", day(2));
        varve.database().execute("DROP VIEW public." + name + "_sizes");
        varve.apply(wider);
        varve.load(name, "id,size\n1,8.0\n2,0.5\n", day(3));

        assertThat(varve.rows("SELECT size FROM %s WHERE %s_sk > 0 ORDER BY %2$s_sk".formatted(table, name)))
                .containsExactly("7", "8", "0.5");
        assertThat(varve.rows("SELECT id FROM public." + name + "_ids ORDER BY 1"))
                .containsExactly("1", "2");
        assertThat(varve.rows("""
                SELECT has_table_privilege('%1$s', '%2$s_current', 'SELECT'),
                       has_column_privilege('%1$s', '%2$s_result', 'size', 'SELECT'),
                       has_column_privilege('%1$s', '%2$s_result', 'id', 'SELECT')""".formatted(name, table))).containsExactly("t|t|f");
    }

    @Test
    void historyGoesAndComesBackWithScd2(VarveClient varve) {
        varve.apply(model("{name: city}"));
        varve.load(name, "id,city\n1,Oslo\n", day(1));
        varve.load(name, "id,city\n1,Rome\n", day(2));
        String rows = "SELECT %s_sk, city FROM %s WHERE %1$s_sk > 0 ORDER BY 1".formatted(name, table);

        varve.apply(model("{name: city, scd: 1}"), "--force");
        assertThat(varve.rows(rows)).containsExactly("1|Rome");
        varve.apply(model("{name: city}"));
        assertThat(varve.rows(rows)).containsExactly("1|Oslo", "3|Rome");
    }

    private String model(String properties) {
        return "entities: [{title: %s, properties: [{name: id, type: integer, key: true}, %s]}]"
                .formatted(name, properties);
    }
}
