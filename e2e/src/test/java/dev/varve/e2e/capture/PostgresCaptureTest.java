package dev.varve.e2e.capture;

import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedVarve.class)
class PostgresCaptureTest {
    private static final String SLOTS =
            "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()";
    private static final String PUBLISHED = "SELECT tablename FROM pg_publication_tables ORDER BY 1";

    private final VarveClient varve;
    private final Shop shop;
    private final DatabaseClient database;

    PostgresCaptureTest(VarveClient varve) {
        this.varve = varve;
        this.shop = new Shop(varve);
        this.database = varve.database().create(shop.name);
    }

    @Test
    void valuesArriveTheSameFromASnapshotAndFromTheLog() {
        String row = """
                (%s, NULL, 123456789012345678901234567890.123456789, '2026-03-29 03:30:00.123456+02', '1969-12-30',
                 '1 mon 2 days 03:04:05.5', '{{1,2},{3,4}}', '(7,"a b")', 'a & b', '{"a": 1}', 'glad', 0.1,
                 (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 70000) n))""";
        database.execute("""
                CREATE TYPE pair AS (n int, s text); CREATE TYPE mood AS ENUM ('glad');
                CREATE TABLE t (id int PRIMARY KEY, city text DEFAULT 'Bern', amount numeric, seen timestamptz, born date,
                    span interval, grid int[], pair pair, query tsquery, doc jsonb, mood mood, ratio real, story text,
                    twice int GENERATED ALWAYS AS (id * 2) STORED);
                INSERT INTO t VALUES\s""" + row.formatted(1));
        String[] properties = {
            "id:integer",
            "city",
            "amount:decimal",
            "seen:timestamp",
            "born:date",
            "span",
            "grid",
            "pair",
            "query",
            "doc",
            "mood",
            "ratio:decimal",
            "twice:integer",
            "story"
        };
        varve.apply(shop.postgres(database) + shop.entity("t", "public.t", properties));
        shop.catchUp();
        database.execute("INSERT INTO t VALUES " + row.formatted(2));
        database.execute("UPDATE t SET city = 'Rome' WHERE id = 2");
        database.execute("TRUNCATE t");
        shop.catchUp();

        String same = "|123456789012345678901234567890.123456789|2026-03-29 01:30:00.123456|1969-12-30|P0Y1M2DT3H4M5.5S"
                + "|{{1,2},{3,4}}|(7,\"a b\")|'a' & 'b'|{\"a\": 1}|glad|0.1|";
        assertThat(shop.versions("t", Shop.names(properties).replace("story", "length(story)")))
                .containsExactly(
                        "1|null" + same + "2|2240000|f",
                        "1|null" + same + "2|2240000|t",
                        "2|null" + same + "4|2240000|f",
                        "2|Rome" + same + "4|2240000|f",
                        "2|Rome" + same + "4|2240000|t");
        assertThat(varve.run("init", "--source", shop.name, "--from", "public.t")
                        .out())
                .containsPattern("name: id, type: integer, key: true")
                .contains("name: amount, type: decimal", "name: seen, type: timestamp");
        shop.delete("t");
    }

    @Test
    void bitStringsKeepTheirZerosAndOutlastAnUpdate() {
        String row = "INSERT INTO bits VALUES (%d, 'Oslo', B'0101', repeat('01', 40000)::varbit);";
        database.execute("CREATE TABLE bits (id int PRIMARY KEY, city text, few varbit, many varbit STORAGE EXTERNAL);"
                + row.formatted(1));
        varve.apply(shop.postgres(database)
                + shop.entity("bits", "public.bits", "id:integer", "city", "few:integer", "many"));
        shop.catchUp();
        database.execute(row.formatted(2));
        database.execute("UPDATE bits SET city = 'Rome'");
        shop.catchUp();
        assertThat(shop.current("bits", "id, city, few, many = repeat('01', 40000)"))
                .containsExactly("1|Rome|5|t", "2|Rome|5|t");
        shop.delete("bits");
    }

    @Test
    void tablesComeAndGoWithTheirImports() throws Exception {
        database.execute("""
                CREATE TABLE a (id int PRIMARY KEY, city text); INSERT INTO a VALUES (1, 'Oslo');
                CREATE TABLE "A" (id int, secret text); INSERT INTO "A" VALUES (9, 'unread');
                CREATE SCHEMA "it's.a";
                CREATE TABLE "it's.a"."B, (""b"")?" (id int PRIMARY KEY, city text) PARTITION BY HASH (id);
                CREATE TABLE part PARTITION OF "it's.a"."B, (""b"")?" FOR VALUES WITH (MODULUS 1, REMAINDER 0);
                INSERT INTO part VALUES (5, 'Graz')""");
        String model = shop.postgres(database) + shop.entity("a", "public.a", "id:integer", "city");
        varve.apply(model);
        shop.catchUp();
        database.execute("UPDATE a SET city = 'Rome'");
        shop.catchUp();
        assertThat(database.rows(PUBLISHED)).containsExactly("a");

        try (Admin admin = varve.kafka().admin()) {
            // As retention would: the topic no longer reaches back to its snapshot.
            admin.deleteRecords(Map.of(new TopicPartition(shop.topics().get(0), 0), RecordsToDelete.beforeOffset(2)))
                    .all()
                    .get();
            varve.apply(model
                    + shop.entity("again", "public.a", "id:integer", "city")
                    + shop.entity("b", "it's.a.B, (\"b\")?", "id:integer", "city"));
            shop.catchUp();
            database.execute("UPDATE part SET city = 'Linz'");
            shop.catchUp();
            assertThat(shop.versions("a", "id, city")).containsExactly("1|Oslo|f", "1|Rome|f");
            assertThat(shop.versions("again", "id, city")).containsExactly("1|Rome|f");
            assertThat(shop.versions("b", "id, city")).containsExactly("5|Graz|f", "5|Linz|f");

            // Only another database is written to, and the slot moves on all the same.
            varve.database().execute("SELECT pg_logical_emit_message(true, 'test', repeat('x', 100000))");
            String end = database.rows("SELECT pg_current_wal_lsn()").get(0);
            eventually()
                    .until(() -> !database.rows(SLOTS + " AND confirmed_flush_lsn >= '" + end + "'")
                            .isEmpty());

            List<String> topics = shop.topics();
            shop.delete("b");
            eventually()
                    .untilAsserted(() -> assertThat(database.rows(PUBLISHED)).containsExactly("a"));
            shop.delete("a", "again");
            eventually().untilAsserted(() -> {
                assertThat(database.rows(SLOTS + " UNION SELECT pubname FROM pg_publication"))
                        .isEmpty();
                assertThat(admin.listTopics().names().get()).doesNotContainAnyElementsOf(topics);
                assertThat(shop.state()).isEmpty();
            });
        }
    }

    @Test
    void aSnapshotAfterALostSlotDeletesOnlyWhatVanished() {
        String user = fresh("cdc");
        database.execute("""
                CREATE ROLE %1$s LOGIN SUPERUSER PASSWORD 'secret';
                CREATE TABLE many (id int PRIMARY KEY, city text);
                INSERT INTO many SELECT n, 'Oslo' FROM generate_series(1, 12000) n;
                CREATE TABLE people (id int PRIMARY KEY, email text); INSERT INTO people VALUES (1, 'a'), (2, 'b');
                CREATE TABLE keyless (code text, city text); ALTER TABLE keyless REPLICA IDENTITY FULL;
                INSERT INTO keyless VALUES ('x', 'Oslo'), ('y', 'Oslo');
                CREATE TABLE emptied (id int PRIMARY KEY)""".formatted(user));
        varve.apply(shop.source("postgres", database.port(), shop.name, user, "secret", "")
                + shop.entity("many", "public.many", "id:integer", "city")
                + shop.entity("people", "public.people", "email")
                + shop.entity("keyless", "public.keyless", "code", "city")
                + shop.entity("emptied", "public.emptied", "id:integer"));
        shop.catchUp();
        database.execute("INSERT INTO emptied VALUES (1)");
        shop.catchUp();
        String untouched = "SELECT md5(string_agg(m::text, '' ORDER BY id)) FROM cor.cor_en_%s m WHERE id > 6001"
                .formatted(shop.slug("many"));
        List<String> before = varve.rows(untouched);

        database.execute("ALTER ROLE %s PASSWORD 'changed'".formatted(user));
        database.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '%s'".formatted(user));
        eventually()
                .untilAsserted(
                        () -> assertThat(shop.state()).startsWith("failed").contains("its password in the secret"));
        database.execute("""
                SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database();
                DELETE FROM many WHERE id <= 6000; UPDATE many SET city = 'Rome' WHERE id = 6001;
                UPDATE people SET id = 3 WHERE id = 1; DELETE FROM people WHERE id = 2;
                UPDATE keyless SET city = 'Rome' WHERE code = 'x'; DELETE FROM keyless WHERE code = 'y';
                DELETE FROM emptied""");
        varve.secret(shop.name, "changed");
        shop.catchUp();

        assertThat(shop.current("many", "count(*), min(id)")).containsExactly("6000|6001");
        assertThat(shop.versions("many", "id, city")).contains("1|Oslo|t", "6001|Rome|f");
        assertThat(varve.rows(untouched)).isEqualTo(before);
        assertThat(shop.current("people", "email")).containsExactly("a");
        assertThat(shop.versions("keyless", "code, city"))
                .containsExactly("x|Oslo|f", "x|Rome|f", "y|Oslo|f", "y|Oslo|t");
        assertThat(shop.current("emptied", "id")).isEmpty();
        assertThat(shop.warnings("people")).singleElement().asString().contains("its replication slot was lost");
        shop.delete("many", "people", "keyless", "emptied");
    }

    @Test
    void theRowsOfADroppedPartitionAreDeleted() {
        database.execute("""
                CREATE TABLE p (id int PRIMARY KEY) PARTITION BY RANGE (id);
                CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (10);
                CREATE TABLE high PARTITION OF p FOR VALUES FROM (10) TO (20);
                INSERT INTO p VALUES (1), (11)""");
        varve.apply(shop.postgres(database) + shop.entity("p", "public.p", "id:integer"));
        shop.catchUp();
        assertThat(shop.current("p", "id")).containsExactly("1", "11");

        database.execute("DROP TABLE low");
        shop.catchUp();
        assertThat(shop.current("p", "id")).containsExactly("11");
        shop.delete("p");
    }

    @Test
    void followsASourceThatChangesUnderIt() {
        String tables = """
                CREATE TABLE a (id int PRIMARY KEY, city text); INSERT INTO a VALUES (1, 'Oslo'), (2, 'Graz');
                CREATE TABLE b (id int PRIMARY KEY); INSERT INTO b VALUES (1);""";
        database.execute(tables);
        String entities =
                shop.entity("a", "public.a", "id:integer", "city") + shop.entity("b", "public.b", "id:integer");
        varve.apply(shop.postgres(database) + entities);
        shop.catchUp();

        database.execute("ALTER TABLE b DROP CONSTRAINT b_pkey; UPDATE a SET city = 'Rome' WHERE id = 1");
        assertThat(varve.attempt("wait", "--timeout", 90).text()).contains("'public.b' has no primary key");
        assertThat(shop.current("a", "id, city")).containsExactly("1|Rome", "2|Graz");
        database.execute("UPDATE b SET id = 7");

        database.execute("DROP TABLE b; CREATE TABLE b (id int PRIMARY KEY); INSERT INTO b VALUES (8)");
        shop.catchUp();
        assertThat(shop.current("b", "id")).containsExactly("8");

        String oddName = fresh("Shop $2.0 ü");
        varve.database().execute("CREATE DATABASE \"%s\"".formatted(oddName));
        DatabaseClient other = new DatabaseClient(database.url().resolve("/" + oddName.replace(" ", "%20")));
        other.execute(tables + "DELETE FROM a WHERE id = 2");
        varve.apply(shop.source("postgres", other.port(), oddName, other.user(), other.password(), "") + entities);
        shop.catchUp();
        assertThat(shop.versions("a", "id, city"))
                .containsExactly("1|Oslo|f", "1|Rome|f", "1|Oslo|f", "2|Graz|f", "2|Graz|t");
        eventually()
                .until(() -> database.rows(SLOTS + " UNION SELECT pubname FROM pg_publication")
                        .isEmpty());
        shop.delete("a", "b");
    }

    @Test
    void aSnapshotAmidWritesLosesNoneAndARowTooLargeForKafkaIsRejected() throws Exception {
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, n int, story text);
                INSERT INTO t SELECT id, 0 FROM generate_series(1, 2000) id""");
        AtomicBoolean writing = new AtomicBoolean(true);
        Future<?> writer = ForkJoinPool.commonPool().submit(() -> {
            try (Connection connection = database.connect();
                    Statement statement = connection.createStatement()) {
                for (int n = 1; writing.get(); n++) {
                    statement.execute(
                            "UPDATE t SET n = %1$s WHERE id = %1$s %% 2000; SELECT pg_sleep(0.002)".formatted(n));
                }
            }
            return null;
        });
        try {
            varve.apply(shop.postgres(database) + shop.entity("t", "public.t", "id:integer", "n:integer", "story"));
            shop.catchUp();
        } finally {
            writing.set(false);
        }
        writer.get();
        database.execute("INSERT INTO t VALUES (-1, 0, repeat('x', 33 << 20)); INSERT INTO t VALUES (-2, 0, 'small')");
        varve.attempt("wait", "--timeout", 90);

        assertThat(shop.current("t", "id, n"))
                .isEqualTo(database.rows("SELECT id, n FROM t WHERE id <> -1 ORDER BY 1"));
        assertThat(varve.rows("""
                SELECT id FROM (
                    SELECT id, n < lag(n) OVER (PARTITION BY id ORDER BY bg_validfromtimestamp) AS fell FROM cor.cor_en_%s)
                WHERE fell""".formatted(shop.slug("t")))).isEmpty();
        assertThat(varve.json("rejects", shop.slug("t")).toString()).contains("takes 33 MB as an event");
        shop.delete("t");
    }

    @Test
    void eachProblemIsRefusedWithItsRemedy() {
        String user = fresh("cdc");
        database.execute("""
                CREATE ROLE %1$s LOGIN PASSWORD 'hunter2';
                CREATE TABLE customer (id int PRIMARY KEY); INSERT INTO customer VALUES (1);
                CREATE TABLE keyless (id int); CREATE TABLE hidden (id int PRIMARY KEY);
                CREATE TABLE twins (id int PRIMARY KEY, city text, "City" text);
                CREATE TABLE lax (id int PRIMARY KEY DEFERRABLE); ALTER TABLE lax REPLICA IDENTITY FULL;
                GRANT SELECT ON customer, keyless TO %1$s""".formatted(user));
        String customer = shop.entity("c", "public.customer", "id:integer");

        assertThat(refusal(shop.source("postgres", database.port(), shop.name, user, "hunter3", "") + customer))
                .contains("its password in the secret '" + shop.name + "'")
                .doesNotContain("hunter");
        String source = shop.source("postgres", database.port(), shop.name, user, "hunter2", "");
        assertThat(refusal(source.replace("database: \"", "database: \"no") + customer))
                .contains("has no database");
        assertThat(refusal(source.replace("password_secret: ", "password_secret: no") + customer))
                .contains("There is no secret");
        String message = refusal(source
                + customer
                + shop.entity("k", "public.keyless", "id:integer")
                + shop.entity("h", "public.hidden", "id:integer")
                + shop.entity("l", "public.lax", "id:integer")
                + shop.entity("t", "public.twins", "id:integer")
                + shop.entity("m", "public.custmer", "id:integer"));
        assertThat(message)
                .contains(
                        "ALTER ROLE \"" + user + "\" REPLICATION;",
                        "ALTER TABLE public.keyless ADD PRIMARY KEY",
                        "GRANT SELECT ON public.hidden",
                        "NOT DEFERRABLE",
                        "ALTER TABLE public.twins RENAME COLUMN \"City\"",
                        "Did you mean 'public.customer'?");
        assertThat(database.rows(SLOTS + " UNION SELECT pubname FROM pg_publication"))
                .isEmpty();

        // A user who may only read and replicate gets by with the publication that the message asks for.
        int remedy = message.indexOf("CREATE PUBLICATION");
        database.execute(message.substring(remedy, message.indexOf(';', remedy)));
        database.execute("ALTER ROLE " + user + " REPLICATION");
        varve.apply(source + customer);
        shop.catchUp();
        assertThat(shop.current("c", "id")).containsExactly("1");
        shop.delete("c");
        eventually().until(() -> database.rows(SLOTS).isEmpty());
    }

    private String refusal(String model) {
        return varve.refusal("apply", varve.file(".yaml", model));
    }
}
