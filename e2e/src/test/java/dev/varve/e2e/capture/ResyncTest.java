package dev.varve.e2e.capture;

import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.StartedJob;
import dev.varve.e2e.harness.VarveClient;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A resync counts and mends all that differs from the source, and nothing else. */
@ExtendWith(SharedVarve.class)
class ResyncTest {
    private static final String JOINED = """
              - title: %s
                properties: [{name: id, type: integer, key: true}, {name: city}, {name: land}]
                imports:
                  - name: live
                    source: %s
                    from: public.t
                    joins: [{from: public.zone, as: zone, left: zone, right: id}]
                    mappings: {land: zone.land}
                    %s
            """;

    private final VarveClient varve;
    private final Shop shop;
    private final DatabaseClient database;

    ResyncTest(VarveClient varve) {
        this.varve = varve;
        this.shop = new Shop(varve);
        this.database = varve.database().create(shop.name);
        database.execute("""
                CREATE TABLE zone (id int PRIMARY KEY, land text); INSERT INTO zone VALUES (1, 'NO'), (2, 'AT');
                CREATE TABLE t (id int PRIMARY KEY, city text, zone int, since timestamp DEFAULT '2026-01-01');
                INSERT INTO t VALUES (1, 'Oslo', 1), (2, 'Graz', 2), (3, 'Wien', 2)""");
    }

    @Test
    void wrongMissingAndStrayKeysAreCountedAndMended() {
        varve.apply(shop.postgres(database) + shop.entity("t", "public.t", "id:integer", "city"));
        shop.catchUp();
        load("t", "id,city\n1,Wrong\n9,Stray\n");
        varve.database().execute("DELETE FROM cor.cor_en_%s WHERE id = 2".formatted(shop.slug("t")));
        database.execute("UPDATE t SET city = 'Linz' WHERE id = 3");

        JsonNode job = varve.json("resync", shop.slug("t"));

        assertThat(job.get("keys_changed").asInt()).isEqualTo(3);
        assertThat(job.get("read").asInt()).isEqualTo(3);
        assertThat(shop.current("t", "id, city")).containsExactly("1|Oslo", "2|Graz", "3|Linz");
        assertThat(varve.run("history", shop.slug("t"), 9).text()).contains("job " + job.get("id"));
        shop.delete("t");
    }

    @Test
    @Tag("long")
    void joinsTimeColumnsAndFiltersOverOneTableEachAgreeWithIt() {
        String direct = """
                  - title: %s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: live, source: %s, from: public.t, %s}]
                """;
        varve.apply(shop.postgres(database)
                + JOINED.formatted(shop.slug("joined"), shop.name, "")
                + JOINED.formatted(shop.slug("both"), shop.name, "time: since")
                + direct.formatted(shop.slug("dated"), shop.name, "time: since")
                + direct.formatted(shop.slug("some"), shop.name, "where: '`zone` == 1'"));
        database.execute("INSERT INTO t VALUES (4, 'Nowhere', NULL)");

        for (String stem : List.of("joined", "both", "dated", "some")) {
            assertThat(resync(stem)).as(stem).isZero();
            List<String> right = shop.current(stem, "id, city");
            assertThat(right).hasSize(stem.equals("some") ? 1 : 4);
            String land = stem.equals("joined") || stem.equals("both") ? ",land" : "";
            load(stem, "id,city%1$s\n1,Wrong%1$s\n2,Wrong%1$s\n9,Stray%1$s\n".formatted(land));

            assertThat(resync(stem)).as(stem).isEqualTo(3);
            assertThat(shop.current(stem, "id, city")).as(stem).isEqualTo(right);
            assertThat(resync(stem)).as(stem).isZero();
        }
        shop.delete("joined", "both", "dated", "some");
    }

    @Test
    @Tag("long")
    void changesThatArriveMeanwhileDoNotCount() throws Exception {
        varve.apply(shop.postgres(database)
                + shop.entity("t", "public.t", "id:integer", "city")
                + JOINED.formatted(shop.slug("joined"), shop.name, "")
                + JOINED.formatted(shop.slug("both"), shop.name, "time: since"));
        database.execute("INSERT INTO t SELECT n, 'Bern', 1 FROM generate_series(10, 2000) n");
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int n = 10; writing.get(); n++) {
                database.execute("""
                        UPDATE t SET city = 'Rome %1$d' WHERE id IN (1, %1$d); DELETE FROM t WHERE id = 2010 - %1$d;
                        INSERT INTO t VALUES (5000 + %1$d, 'New', 1); UPDATE zone SET land = %1$d WHERE id = 2;
                        SELECT pg_sleep(0.03)""".formatted(n));
            }
        });
        try {
            assertThat(List.of(resync("t"), resync("joined"), resync("both"))).containsOnly(0);
        } finally {
            writing.set(false);
            writer.get();
        }

        shop.catchUp();
        assertThat(shop.current("joined", "id, city")).isEqualTo(database.rows("SELECT id, city FROM t ORDER BY id"));
        shop.delete("t", "joined", "both");
    }

    @Test
    @Tag("long")
    void skippedEventsAreMadeUpFor() throws Exception {
        varve.apply(shop.postgres(database)
                + shop.entity("t", "public.t", "id:integer", "city")
                + JOINED.formatted(shop.slug("joined"), shop.name, ""));
        shop.catchUp();
        List<String> stems = List.of("t", "joined");
        stems.forEach(stem -> varve.run("pause", shop.slug(stem)));
        assertThat(varve.refusal("resync", shop.slug("t"))).contains("is paused", "varve resume");
        database.execute(
                "DELETE FROM t WHERE id = 3; INSERT INTO t VALUES (4, 'Bodø', 1); DELETE FROM zone WHERE id = 2");
        varve.attempt("wait", shop.slug("t"));
        try (Admin admin = varve.kafka().admin()) {
            for (String topic : shop.topics()) {
                admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(-1)))
                        .all()
                        .get();
            }
        }
        stems.forEach(stem -> varve.run("resume", shop.slug(stem), "--skip-lost"));

        assertThat(resync("joined")).isEqualTo(3);
        assertThat(shop.current("joined", "id, land")).containsExactly("1|NO", "2|null", "4|NO");
        assertThat(resync("joined")).isZero();
        // The first resync's snapshot has brought this entity the missing key too.
        assertThat(resync("t")).isOne();
        assertThat(shop.current("t", "id")).containsExactly("1", "2", "4");
        shop.delete("t", "joined");
    }

    @Test
    @Tag("long")
    void whatCannotAgreeFailsAndWhatWaitsCanBeCancelled() throws Exception {
        String slug = shop.slug("t");
        varve.apply(shop.postgres(database) + shop.entity("t", "public.t", "id:integer", "city:integer"));
        load("t", "id,city\n1,5\n9,5\n");
        CommandResult rejected = varve.attempt("resync", slug, "--json");
        assertThat(rejected.status()).isOne();
        assertThat(rejected.json().get("error").asText()).contains("3 rows of the source were rejected");
        assertThat(shop.current("t", "id")).containsExactly("1");

        database.execute("UPDATE t SET city = '7'");
        JsonNode future = varve.load(slug, "id,city\n2,8\n", Instant.now().plus(Duration.ofDays(9)));
        assertThat(varve.refusal("resync", slug)).contains("1 key, such as '2'", "dated in the future");
        varve.run("undo", future.get("id"));
        JsonNode corrected = varve.json("correct", slug, 3, "--set", "city=1", "--from", day(1), "--to", "2999-01-01");
        assertThat(varve.refusal("resync", slug)).contains("1 key, such as '3'", "a correction");
        varve.run("undo", corrected.get("id"));

        try (Connection open = database.connect()) {
            open.setAutoCommit(false);
            open.createStatement().execute("UPDATE t SET zone = 1");
            StartedJob waiting = StartedJob.post(varve, "/api/entities/" + slug + "/resync", Map.of());
            waiting.await("the snapshot of public.t waits for");
            waiting.cancel();
            assertThat(varve.json("jobs", waiting.id()).get("keys_changed").isNull())
                    .isTrue();
        }
        assertThat(varve.run("resync", slug).text()).contains("0 keys changed", "agrees with the source");

        database.execute("DROP TABLE t");
        assertThat(varve.refusal("resync", slug)).contains("can't be read", "public.t");
        shop.delete("t");
    }

    @Test
    void anEntityWithoutCapturedTablesIsRefused() {
        varve.apply("entities: [{title: %s, properties: [{name: id, key: true}]}]".formatted(shop.name));

        assertThat(varve.refusal("resync", shop.name)).contains("no import from a captured database", "--clear");
    }

    private void load(String stem, String csv) {
        varve.run("load", shop.slug(stem), varve.file(".csv", csv));
    }

    private int resync(String stem) {
        return varve.json("resync", shop.slug(stem)).get("keys_changed").asInt();
    }
}
