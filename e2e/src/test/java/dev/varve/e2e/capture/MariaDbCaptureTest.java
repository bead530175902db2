package dev.varve.e2e.capture;

import static dev.varve.e2e.harness.VarveClient.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.importworker.capture.mysql.MySqlDriver;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.model.Keywords;
import dev.varve.model.Source;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(SharedVarve.class)
class MariaDbCaptureTest extends MariaDbForClass {

    MariaDbCaptureTest(VarveClient varve) throws SQLException {
        super(varve);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void noServerIsSentALocalFile(Source.Database.Engine engine) throws SQLException {
        execute("CREATE TABLE taken (line text)");
        Properties settings = new Properties();
        settings.putAll(new MySqlDriver(new SourceLogin(
                        new Source.Database("a", engine, "127.0.0.1", server.port, "a", "root", null, null, null),
                        "",
                        null))
                .settings());
        settings.put("user", "root");
        String url = "jdbc:%s://127.0.0.1:%s/%s".formatted(Keywords.of(engine), server.port, shop.name);
        String load = "LOAD DATA LOCAL INFILE '%s' INTO TABLE taken".formatted(varve.file(".txt", "private"));

        try (Connection connection = DriverManager.getConnection(url, settings);
                Statement statement = connection.createStatement()) {
            assertThatThrownBy(() -> statement.execute(load)).hasMessageContaining("local infile");
        }
    }

    @Test
    void withoutTlsEveryConnectionIsEncryptedWhereTheServerOffersIt() throws Exception {
        execute("ALTER USER %s REQUIRE SSL; CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)"
                .formatted(shop.name));
        varve.apply(source("") + shop.entity("t", "t", "id:integer"));
        shop.catchUp();
        execute("INSERT INTO t VALUES (2)");
        shop.catchUp();

        execute("ALTER USER %s REQUIRE NONE".formatted(shop.name));
        server.offerTls(false);
        try {
            assertThat(server.text("SELECT @@have_ssl")).isEqualTo("DISABLED");
            execute("INSERT INTO t VALUES (3)");
            VarveClient.eventually()
                    .untilAsserted(() -> assertThat(varve.rows("SELECT id FROM cor.cor_en_" + shop.name + "_t_current"))
                            .containsExactlyInAnyOrder("1", "2", "3"));
        } finally {
            server.offerTls(true);
        }
    }

    @Test
    void valuesArriveTheSameFromASnapshotAndFromTheLogOverTls() throws Exception {
        String insert = """
                SET time_zone = '+02:00';
                INSERT INTO `T, it's` VALUES (%s, NULL, 18446744073709551615, 4294967295, -12.50,
                    '2026-03-29 03:30:00.123456', '2026-03-29 02:30:00', '0069-12-30', 'glad', true, 'Zürich 😀', 0.1,
                    '123e4567-e89b-12d3-a456-426614174000', 'a,c', 2026, 0, REPEAT('x', 2000000))""";
        execute("""
                ALTER USER %s REQUIRE X509;
                CREATE TABLE `T, it's` (id int PRIMARY KEY, city varchar(9) DEFAULT 'Bern', big bigint unsigned,
                    small int unsigned, amount decimal(9, 2), seen timestamp(6) NULL, wall datetime, born date,
                    mood enum('sad', 'glad'), flag boolean, name text, ratio float, token uuid, tags set('a', 'b', 'c'),
                    vintage year, never timestamp NULL DEFAULT '2020-01-01', story longtext);
                CREATE TABLE uncaptured (address inet6);
                """.formatted(shop.name) + insert.formatted(1));
        varve.secret(shop.name + ".crt", server.pem("certificate"));
        varve.secret(shop.name + ".key", server.pem("key"));
        String[] properties = {
            "id:integer",
            "city",
            "big:decimal",
            "small:integer",
            "amount:decimal",
            "seen:timestamp",
            "wall:timestamp",
            "born:date",
            "mood",
            "flag:boolean",
            "name",
            "ratio:decimal",
            "token",
            "tags",
            "vintage:integer",
            "never:timestamp",
            "story"
        };
        String entity = shop.entity("t", "T, it's", properties);
        String client = "certificate_secret: %1$s.crt, key_secret: %1$s.key".formatted(shop.name);
        assertThat(refusal(source(", tls: {" + client + "}") + entity)).contains("No verified TLS connection");

        varve.apply(source(", tls: {ca_secret: " + shop.name + ".crt, " + client + "}") + entity);
        shop.catchUp();
        execute(insert.formatted(2));
        shop.catchUp();
        String same = "|null|18446744073709551615|4294967295|-12.5|2026-03-29 01:30:00.123456|2026-03-29 02:30:00"
                + "|0069-12-30|glad|t|Zürich 😀|0.1|123e4567-e89b-12d3-a456-426614174000|a,c|2026|null|2000000";
        assertThat(shop.current("t", Shop.names(properties).replace("story", "length(story)")))
                .containsExactly("1" + same, "2" + same);
        assertThat(varve.run("init", "--source", shop.name, "--from", "T, it's").out())
                .contains("name: id, type: integer, key: true", "name: big, type: decimal");

        execute("TRUNCATE `T, it's`");
        shop.catchUp();
        assertThat(shop.current("t", "id")).isEmpty();
        shop.delete("t");
    }

    @Test
    void resumesAcrossDdlAndSnapshotsAnewAfterAPurge() throws Exception {
        execute("""
                CREATE TABLE a (id int PRIMARY KEY, city text); INSERT INTO a VALUES (1, 'Oslo'), (2, 'Graz'), (3, 'Linz');
                CREATE TABLE b (id int PRIMARY KEY); INSERT INTO b VALUES (5)""");
        String model = source("") + shop.entity("a", "a", "id:integer", "city");
        varve.apply(model);
        shop.catchUp();

        whileLockedOut(() -> execute("""
                SET timestamp = UNIX_TIMESTAMP() + 1; UPDATE a SET city = 'Rome' WHERE id = 1;
                ALTER TABLE a ADD zip int FIRST;
                SET timestamp = UNIX_TIMESTAMP() + 1; UPDATE a SET city = 'Bern' WHERE id = 1"""));
        varve.apply(model + shop.entity("b", "b", "id:integer"));
        shop.catchUp();
        assertThat(shop.current("b", "id")).containsExactly("5");

        whileLockedOut(() -> {
            execute("DELETE FROM a WHERE id = 2; FLUSH BINARY LOGS");
            purgeLog();
        });
        execute("INSERT INTO b VALUES (6); CREATE TABLE c (id int); FLUSH BINARY LOGS");
        shop.catchUp();
        assertThat(shop.versions("a", "id, city"))
                .containsExactly("1|Oslo|f", "1|Rome|f", "1|Bern|f", "2|Graz|f", "2|Graz|t", "3|Linz|f");
        assertThat(shop.current("b", "id")).containsExactly("5", "6");

        execute("ALTER TABLE b SEQUENCE = 0; INSERT INTO b VALUES (7)");
        shop.catchUp();
        assertThat(shop.warnings("b")).anyMatch(warning -> warning.contains("DDL that Debezium can't parse"));
        assertThat(shop.current("b", "id")).containsExactly("5", "6", "7");
        shop.delete("a", "b");
    }

    @Test
    void eachProblemIsRefusedWithItsRemedy() throws Exception {
        execute("""
                CREATE TABLE customer (id int PRIMARY KEY); CREATE TABLE keyless (id int);
                SET GLOBAL mysql56_temporal_format = OFF; CREATE TABLE aged (id int PRIMARY KEY, seen datetime(3));
                SET GLOBAL mysql56_temporal_format = ON;
                REVOKE REPLICATION SLAVE ON *.* FROM %s; SET GLOBAL binlog_row_image = MINIMAL""".formatted(shop.name));
        try {
            assertThat(refusal(source("")
                            + shop.entity("k", "keyless", "id")
                            + shop.entity("m", "custmer", "id")
                            + shop.entity("p", "aged", "id")))
                    .contains(
                            "SET GLOBAL binlog_row_image = 'FULL';",
                            "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO `" + shop.name + "`@`%`;",
                            "`keyless` ADD PRIMARY KEY",
                            "column 'seen' in an old format",
                            "Did you mean 'customer'?");
        } finally {
            execute("SET GLOBAL binlog_row_image = FULL");
        }
    }

    private interface Work {
        void run() throws Exception;
    }

    private void whileLockedOut(Work work) throws Exception {
        execute("ALTER USER %1$s IDENTIFIED BY 'other'; KILL USER %1$s".formatted(shop.name));
        eventually()
                .untilAsserted(() -> assertThat(varve.attempt("wait").text()).contains("secret '" + shop.name));
        work.run();
        execute("ALTER USER %s IDENTIFIED BY 'hunter2'".formatted(shop.name));
        shop.catchUp();
    }

    private String refusal(String model) {
        return varve.refusal("apply", varve.file(".yaml", model));
    }
}
