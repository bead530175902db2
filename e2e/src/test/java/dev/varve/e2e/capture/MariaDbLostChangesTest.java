package dev.varve.e2e.capture;

import static dev.varve.e2e.harness.VarveClient.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The ways in which changes could pass a capture of a binary log by. Its user may only read and replicate. */
@ExtendWith(SharedVarve.class)
@Tag("long")
class MariaDbLostChangesTest extends MariaDbForClass {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, city text); INSERT INTO t VALUES (1, 'a')";

    MariaDbLostChangesTest(VarveClient varve) throws SQLException {
        super(varve);
    }

    @Test
    void eachCommitKeepsItsVersionThroughReplaysXaAndAPurge() throws Exception {
        execute(TABLE);
        varve.apply(source("") + shop.entity("t", "t", "id:integer", "city"));
        shop.catchUp();
        String rewind = varve.rows("""
                SELECT format('UPDATE stg.capture SET position = %%L, latest_time = %%s WHERE source = %%L',
                              position, latest_time, source)
                FROM stg.capture WHERE source = '%s'""".formatted(shop.name)).get(0);
        execute("""
                SET timestamp = UNIX_TIMESTAMP(); UPDATE t SET city = 'b'; UPDATE t SET city = 'c';
                BEGIN; UPDATE t SET city = 'half done'; UPDATE t SET city = 'd'; COMMIT;
                XA START 'x'; UPDATE t SET city = 'never'; XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x';
                XA START 'x'; UPDATE t SET city = 'e'; XA END 'x'; XA PREPARE 'x'""");
        shop.catchUp();
        assertThat(cities()).isEqualTo("abcd");

        lockOut();
        varve.database().execute(rewind);
        execute("XA COMMIT 'x'; CREATE TABLE other (a int); ALTER TABLE other RENAME COLUMN a TO b");
        letIn();
        assertThat(cities()).isEqualTo("abcde");
        assertThat(shop.warnings("t")).isEmpty();

        lockOut();
        Instant lostAt = Instant.now();
        execute("UPDATE t SET city = 'purged'; FLUSH BINARY LOGS; UPDATE t SET city = 'f'; UPDATE t SET city = 'g'");
        purgeLog();
        letIn();
        assertThat(cities()).isEqualTo("abcdefg");
        Matcher gap =
                Pattern.compile("from (\\S+Z) to (\\S+Z) .* purged").matcher(String.join("\n", shop.warnings("t")));
        assertThat(gap.find()).isTrue();
        assertThat(lostAt).isBetween(Instant.parse(gap.group(1)), Instant.parse(gap.group(2)));
        shop.delete("t");
    }

    @Test
    void cascadesAreReadUnaskedAndOnlyTheRowsThatDifferAreWritten() throws Exception {
        execute("""
                CREATE TABLE land (id int PRIMARY KEY); INSERT INTO land VALUES (1), (2), (3);
                CREATE TABLE zone (id int PRIMARY KEY, land int, FOREIGN KEY (land) REFERENCES land (id) ON DELETE CASCADE);
                INSERT INTO zone VALUES (1, 1), (2, 2), (3, 3);
                CREATE TABLE t (id int PRIMARY KEY, zone int,
                    FOREIGN KEY (zone) REFERENCES zone (id) ON DELETE CASCADE ON UPDATE CASCADE);
                INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)""");
        assertThat(varve.apply(source("") + shop.entity("t", "t", "id:integer", "zone:integer"))
                        .text())
                .contains("at least every hour");
        shop.catchUp();

        execute("DELETE FROM land WHERE id = 1");
        eventually().untilAsserted(() -> assertThat(shop.current("t", "id")).containsExactly("2", "3"));
        execute("UPDATE zone SET id = 7 WHERE id = 2");
        shop.catchUp();
        execute("UPDATE zone SET land = 2");
        shop.catchUp();

        assertThat(shop.versions("t", "id, zone")).containsExactly("1|1|f", "1|1|t", "2|2|f", "2|7|f", "3|3|f");
        assertThat(varve.rows("SELECT snapshot FROM stg.captured_table WHERE source = '" + shop.name + "'"))
                .containsExactly("3");
        assertThat(varve.rows("SELECT read FROM model.job WHERE kind = 'STREAM' AND entity = '" + shop.slug("t") + "'"))
                .containsExactly("5");
        shop.delete("t");
    }

    @Test
    @Tag("long")
    void aResyncFindsChangesThatLeftNoTrace() throws Exception {
        execute("""
                CREATE TABLE land (id int PRIMARY KEY); INSERT INTO land VALUES (1), (2);
                CREATE TABLE t (id int PRIMARY KEY, land int, FOREIGN KEY (land) REFERENCES land (id) ON DELETE CASCADE);
                INSERT INTO t VALUES (1, 1), (2, 1), (3, 1), (4, 1)""");
        varve.apply(source("") + shop.entity("t", "t", "id:integer", "land:integer"));
        assertThat(varve.json("resync", shop.slug("t")).get("keys_changed").asInt())
                .isZero();

        varve.run("load", shop.slug("t"), varve.file(".csv", "id,land\n4,9\n"));
        execute("""
                INSERT INTO t VALUES (6, 1); SET sql_log_bin = 0;
                UPDATE t SET land = 2 WHERE id = 1; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (5, 2);
                SET sql_log_bin = 1""");

        assertThat(varve.json("resync", shop.slug("t")).get("keys_changed").asInt())
                .isEqualTo(4);
        assertThat(shop.current("t", "id, land")).containsExactly("1|2", "3|1", "4|1", "5|2", "6|1");
        shop.delete("t");
    }

    @Test
    void changesThatTheLogHasNoRowsOfAreReadAndNamed() throws Exception {
        execute(TABLE);
        varve.apply(source("") + shop.entity("t", "t", "id:integer", "city"));
        shop.catchUp();

        execute("""
                SET binlog_row_image = MINIMAL; UPDATE t SET city = 'x';
                SET binlog_format = STATEMENT; /* by hand */ UPDATE t SET city = 'b'""");
        shop.catchUp();
        execute("SET sql_log_bin = 0; ALTER TABLE t ADD zip int FIRST; SET sql_log_bin = 1; UPDATE t SET city = 'c'");
        shop.catchUp();
        execute("UPDATE t SET city = 'd'");
        shop.catchUp();

        assertThat(cities()).isEqualTo("abcd");
        assertThat(String.join("\n", shop.warnings("t"))).contains("binlog_format", "binlog_row_image", "DDL");
        shop.delete("t");
    }

    /** RDS is not here; the table stands for what its documentation describes. */
    @Test
    void aShortRetentionIsNamedWithItsRemedy() throws Exception {
        execute(TABLE);
        Path model = varve.file(".yaml", source("") + shop.entity("t", "t", "id:integer"));
        try {
            execute("SET GLOBAL binlog_expire_logs_seconds = 3600");
            assertThat(varve.run("apply", model).text()).contains("SET GLOBAL binlog_expire_logs_seconds = 604800;");
            shop.delete("t");
            execute("""
                    CREATE TABLE mysql.rds_configuration AS SELECT 'binlog retention hours' AS name, NULL + 0 AS value;
                    GRANT SELECT ON mysql.rds_configuration TO\s""" + shop.name);
            assertThat(varve.refusal("apply", model))
                    .contains("CALL mysql.rds_set_configuration('binlog retention hours', 168);");
        } finally {
            execute("SET GLOBAL binlog_expire_logs_seconds = 0; DROP TABLE IF EXISTS mysql.rds_configuration");
        }
    }

    private String cities() {
        return String.join("", shop.versions("t", "id, city")).replaceAll("1\\|(.*?)\\|f", "$1");
    }

    private void lockOut() throws SQLException {
        execute("ALTER USER %1$s ACCOUNT LOCK; KILL USER %1$s".formatted(shop.name));
        eventually().until(() -> varve.attempt("wait", shop.slug("t")).text().contains("account is locked"));
    }

    private void letIn() throws SQLException {
        execute("ALTER USER %s ACCOUNT UNLOCK".formatted(shop.name));
        shop.catchUp();
    }
}
