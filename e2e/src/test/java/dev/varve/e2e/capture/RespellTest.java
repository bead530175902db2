package dev.varve.e2e.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Entities that the first release filled from {@code char(n)} columns, as the upgrade leaves them. */
@ExtendWith(SharedVarve.class)
class RespellTest {
    private static final String CHILD = """
              - title: %1$s_%2$s
                properties: [{name: id, type: integer, key: true}, {name: code}]
                relationships: [{to: %1$s_country, via: [code]}]
                imports: [{name: live, source: %1$s, from: public.site}]
            """;

    private static final String JOINED = """
              - title: %1$s_joined
                properties: [{name: code, key: true}, {name: capital}]
                imports:
                  - name: live
                    source: %1$s
                    from: public.site
                    joins: [{from: public.country, as: c, left: typed, right: code}]
                    mappings: {capital: c.capital}
            """;

    private static final String COMPUTED = """
              - title: %1$s_computed
                properties: [{name: tag, key: true}]
                imports: [{name: live, source: %1$s, from: public.site, mappings: {tag: {expression: '`code` + "-"'}}}]
            """;

    private final VarveClient varve;
    private final Shop shop;
    private final DatabaseClient database;

    RespellTest(VarveClient varve) {
        this.varve = varve;
        this.shop = new Shop(varve);
        this.database = varve.database().create(shop.name);
    }

    @Test
    void paddedKeysStayUntilTheUserAsksAndThenHaveOneWholeHistory() throws Exception {
        database.execute("""
                CREATE TABLE country (code char(4) PRIMARY KEY, capital char(6));
                CREATE TABLE site (id int PRIMARY KEY, code char(4), typed varchar(4))""");
        String model = shop.postgres(database)
                + shop.entity("country", "public.country", "code", "capital")
                + CHILD.formatted(shop.name, "site")
                + JOINED.formatted(shop.name)
                + COMPUTED.formatted(shop.name);
        varve.apply(model);
        shop.catchUp();
        markAsFilledByTheFirstRelease();
        database.execute("INSERT INTO country VALUES ('NO', 'Bergen'); INSERT INTO site VALUES (1, 'NO', 'NO')");
        database.execute("UPDATE country SET capital = 'Oslo'");
        shop.catchUp();
        expireTopics();
        database.execute("INSERT INTO country VALUES ('XX', 'Secret')");
        shop.catchUp();
        varve.run("forget", shop.slug("country"), "XX  ");
        List<String> before = varve.rows("SELECT * FROM cor.cor_en_%s ORDER BY 1".formatted(shop.slug("country")));

        // An update that changes nothing, a new child, a reprocess and a dry run.
        database.execute("UPDATE country SET capital = capital WHERE code = 'NO'");
        varve.apply(model + CHILD.formatted(shop.name, "later"));
        shop.catchUp();
        varve.run("reprocess", shop.slug("country"));
        varve.run("reprocess", shop.slug("country"), "--respell", "--dry-run");
        assertThat(varve.rows("SELECT * FROM cor.cor_en_%s ORDER BY 1".formatted(shop.slug("country"))))
                .isEqualTo(before);
        assertThat(shop.versions("country", "code, capital")).containsExactly("NO  |Bergen|f", "NO  |Oslo  |f");
        assertThat(references("later")).containsExactly("NO  |t");
        assertThat(shop.versions("joined", "code, capital")).containsExactly("NO  |null|f");

        List.of("country", "site", "joined").forEach(stem -> varve.run("reprocess", shop.slug(stem), "--respell"));
        database.execute("UPDATE country SET capital = 'Bodø' WHERE code = 'NO'");
        shop.catchUp();
        varve.run("reprocess", shop.slug("country"));

        assertThat(shop.versions("country", "code, capital")).containsExactly("NO|Bergen|f", "NO|Oslo|f", "NO|Bodø|f");
        assertThat(shop.versions("joined", "code, capital")).containsExactly("NO|Bergen|f", "NO|Oslo|f", "NO|Bodø|f");
        assertThat(references("site")).containsExactly("NO|t");
        assertThat(varve.refusal("reprocess", shop.slug("computed"), "--respell"))
                .contains("computes its key");
        assertThat(shop.current("computed", "tag")).containsExactly("NO  -");
        varve.run("check", shop.slug("country"));
        shop.delete("computed", "later", "site", "joined", "country");
    }

    /** The first row stands in for what the first release made of the second. */
    @Test
    void aKeyThatTheFirstReleaseShiftedKeepsItsHistory() {
        database.execute(
                "CREATE TABLE t (founded timestamp PRIMARY KEY, n int); INSERT INTO t VALUES ('1500-06-11', 0)");
        varve.apply(shop.postgres(database) + shop.entity("t", "public.t", "founded:timestamp", "n"));
        shop.catchUp();
        markAsFilledByTheFirstRelease();
        database.execute("INSERT INTO t VALUES ('1500-06-01', 1), ('1400-06-01', 1)");
        shop.catchUp();

        assertThat(shop.versions("t", "founded, n"))
                .containsExactly("1400-06-01 00:00:00|1|f", "1500-06-11 00:00:00|0|f", "1500-06-11 00:00:00|1|f");
        shop.delete("t");
    }

    private List<String> references(String child) {
        return shop.current(child, "code, %s_sk > 0".formatted(shop.slug("country")));
    }

    /** What the migration does to the entities and joins that it finds. */
    private void markAsFilledByTheFirstRelease() {
        varve.database().execute("""
                UPDATE stg.entity SET keeps_padding = true, has_former_keys = true WHERE starts_with(slug, '%s');
                UPDATE stg.stream SET joins_exactly = true WHERE joins <> '[]' AND '%s' = ANY(topics)""".formatted(shop.name, shop.topics().get(0)));
    }

    private void expireTopics() throws ExecutionException, InterruptedException {
        try (Admin admin = varve.kafka().admin()) {
            for (String topic : shop.topics()) {
                admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(-1)))
                        .all()
                        .get();
            }
        }
    }
}
